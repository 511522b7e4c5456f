"""Each kind of wording, with the state that it must lead to. The stock is empty, so names come from the catalogue."""

import pytest

from tests.assistant.reader.chat import after

CASES = {
    "us": {
        "budget: 23. suv please": "body.any=suv price.max=23000",
        "seats: 7. suv please": "body.any=suv seats.min=7",
        "owners: 1. suv please": "body.any=suv owners.max=1",
        "needs: 1. suv, 2. awd": "body.any=suv drivetrain.any=awd",
        "Requirements: (1) SUV (2) AWD": "body.any=suv drivetrain.any=awd",
        "trading my F-150 for a hybrid": "fuel.any=hybrid",
        "I'd like a sedan, my last one was an SUV": "body.any=sedan",
        "as long as it's automatic I don't care": "transmission.any=automatic",
        "last year's model or newer": "year.min=2026",
        "less than a decade old": "year.min=2017",
        "from the 2010s": "year.min=2010 year.max=2019",
        "electric with decent range, 250 at least": "fuel.any=electric range.min=250",
        "suv >> replace SUV with sedan": "body.any=sedan",
        "awd >> AWD is preferred rather than required": "~drivetrain.any=awd",
        "hi this is Madison, need an suv": "body.any=suv",
        "Age: 24, budget: 15k, want a hatch": "body.any=hatchback price.max=15000",
        "I want my own truck": "body.any=pickup",
        "camry >> anything else but a camry": "make_model.none=Toyota Camry",
        "diesel >> I typed diesel by mistake, petrol": "fuel.any=petrol",
        "the kids want a Jeep but I need a sedan": "body.any=sedan",
        "don't want to go over 100k miles or older than 2015": "year.min=2015 mileage.max=100000",
        "I don't want to spend less than 10k or more than 20k": "price.min=10000 price.max=20000",
        "awd >> FWD is fine if it's cheap": "drivetrain.any=awd|fwd sort=price_asc",
        "low 20s": "price.max=23000",
        "in Austin >> widen the search": "location.cities=Austin, TX location.radius=50",
        "carplay and sunroof >> forget both": "",
        "must have carplay, would like a sunroof": "features.all=apple_carplay ~features.all=sunroof",
        "within 30 miles of Dallas >> 20 more miles": "location.cities=Dallas, TX location.radius=50",
        "ideally red >> actually I insist": "colour.any=red",
        "cheeeap suv pleaseee": "body.any=suv sort=price_asc",
        "budget: 18k / miles: <70k / year: 2017+": "price.max=18000 year.min=2017 mileage.max=70000",
        "2018, 2019 or 2020": "year.min=2018 year.max=2020",
        "last 5 model years": "year.min=2022",
        "300 miles on a full battery": "range.min=300",
        "under 20k >> no I meant 20k miles": "mileage.max=20000",
        "try to avoid black": "~colour.none=black",
        "manual >> either is fine actually": "",
        "within 30 miles of Dallas >> double that": "location.cities=Dallas, TX location.radius=60",
        "hybrid if you have one, otherwise gas": "fuel.any=hybrid|petrol ~fuel.any=hybrid",
        "2018 or newer >> one year older is ok": "year.min=2017",
        "under 60k miles >> I can live with 80": "mileage.max=80000",
        "under 20k >> what if I went to 25": "price.max=25000",
        "less than 50k miles and under 20": "price.max=20000 mileage.max=50000",
        "no high mileage, say 70k tops": "mileage.max=70000",
        "red suv under 20k >> keep the budget, clear the rest": "price.max=20000",
        "cheapest first >> other way round": "sort=price_desc",
        "under 20k >> take 2000 off": "price.max=18000",
        "under 16k >> bump my limit up 2500": "price.max=18500",
        "under 16k >> bring the budget down 2k": "price.max=14000",
        "under 20k >> make it a grand cheaper": "price.max=19000",
        "under 20k >> something 2k cheaper": "price.max=18000",
        "under 16k >> take the budget up to 20k": "price.max=20000",
        "with parking censors": "features.all=parking_sensors",
        "under 20k >> add 2,000": "price.max=22000",
        "suv with sunroof >> the sunroof isn't worth it": "body.any=suv",
        "awd suv >> AWD is overkill for us": "body.any=suv",
        "red suv >> red was just an idea": "body.any=suv",
        "awd suv >> loosen up on the AWD": "body.any=suv ~drivetrain.any=awd",
        "Kias are a nightmare": "make_model.none=Kia",
        "black shows the dirt so not that": "colour.none=black",
        "my Kia is a nightmare, I want a Honda": "make_model.any=Honda",
        "suv >> order from least to most expensive": "body.any=suv sort=price_asc",
        "under 20k >> let's say 25": "price.max=25000",
        "family car for snow, ideally red": "~colour.any=red ~needs.all=family|snow",
        "mostly school runs and camping trips": "~needs.all=family|roomy",
        "suv >> 2020 or newer, actually undo that": "body.any=suv",
        "suv >> start over, no wait undo": "body.any=suv",
        "suv, red, no scratch that": "body.any=suv",
        "suv >> diesel >> diesel, hmm, undo that": "body.any=suv",
        "me, my wife, three kids and a dog": "seats.min=5 ~needs.all=dogs",
        "under 9k >> no dude budget is 12k max": "price.max=12000",
        "diesel pickup under 35k in Austin >> needs to carry 1,800 lb >> actually Dallas, and make it 40k": (
            "body.any=pickup price.max=40000 location.cities=Dallas, TX fuel.any=diesel payload.min=1800"
        ),
        "under 35k >> carry 1,800 lb >> make it 2,500": "price.max=35000 payload.min=2500",
        "carry 1,800 lb >> make it 40k": "price.max=40000 payload.min=1800",
        "under 15k >> under 90k miles >> make it 18k": "price.max=18000 mileage.max=90000",
        "SUV, mail john.smithers@gmail.com or call 512-555-0142": "body.any=suv",
        "(512) 555 0142 kia.fan2018@example.com under 9k": "price.max=9000",
        "EV with at least 250 miles of range within 100 miles of Dallas": (
            "location.cities=Dallas, TX location.radius=100 fuel.any=electric range.min=250"
        ),
        "250 mile range within 100 miles of Dallas": "location.cities=Dallas, TX location.radius=100 range.min=250",
        "~15k, 20k(ish) miles": "price.max=16500 mileage.max=22000",
        "2018+ <60k mi <$22k": "price.max=22000 year.min=2018 mileage.max=60000",
        "'06 or newer": "year.min=2006",
        "price 20000 mileage 60000 year 2018": "price.max=20000 year.min=2018 year.max=2018 mileage.max=60000",
        "seventy five hundred": "price.max=7500",
        "tow 7,500 pounds, payload 1.5t, under 40k": "price.max=40000 payload.min=3307 towing.min=7500",
        "4 door, 300+ hp, 30 mpg or better": "doors.min=4 economy.min=30 power.min=300",
        "I'm 22 and need it by 3:30, under 8k": "price.max=8000",
        "rent is 1800 so I can't go over 10k": "price.max=10000",
        "Baby due in March 2027 so we need an SUV": "body.any=suv",
        "2 adults and 4 kids": "seats.min=6",
        "more than 5 seats, fewer than 3 owners": "seats.min=6 owners.max=2",
        "nothing older than 2018 or with more than 60k miles": "year.min=2018 mileage.max=60000",
        "within 25 miles of 78701": "location.cities=Austin, TX location.radius=25",
        "Portland Maine": "location.cities=Portland, ME",
        "we're moving from Chicago to Denver": "location.cities=Denver, CO",
        "ram 1500 or id.4": "make_model.any=Ram 1500|Volkswagen ID.4",
        "need to focus on price and escape the city, under 6k": "price.max=6000",
        "no Kias, Hyundais, or Nissans": "make_model.none=Kia|Hyundai|Nissan",
        "I won't buy a car without a backup camera": "features.all=backup_camera",
        "SUV with a sunroof if the price is right": "body.any=suv ~features.all=sunroof",
        "Toyota is my first choice but Honda is ok": "make_model.any=Toyota|Honda ~make_model.any=Toyota",
        "Must:\n- AWD\nIdeally:\n- sunroof\nNo:\n- white": "drivetrain.any=awd colour.none=white ~features.all=sunroof",
        "I test drove a CX-5 and loved it, show me those": "make_model.any=Mazda CX-5",
        "thought I wanted a truck, turns out I need a van": "body.any=van",
        "sedan no wait suv actually no a wagon": "body.any=wagon",
        "something sporty that's good on gas": "~needs.all=sporty|cheap_to_run",
        "red or blue >> green instead of blue": "colour.any=red|green",
        "no fords >> same for Chevy": "make_model.none=Ford|Chevrolet",
        "no fords >> put Ford back": "",
        "under 20k >> my budget just went up by 4k": "price.max=24000",
        "under 20k >> lower it to 18k": "price.max=18000",
        "under 20k >> double the budget": "price.max=40000",
        "under 60k miles >> make it 75k": "mileage.max=75000",
        "2018 or newer >> go a year older": "year.min=2017",
        "red suv under 20k >> drop everything except the budget": "price.max=20000",
        "ideally red >> actually make that mandatory": "colour.any=red",
        "cheap hatchback under 5k": "body.any=hatchback price.max=5000",
        "suv >> cheaper than the second": "body.any=suv price.max=17999",
    },
    "uk": {
        "I have 5k cash plus a 3k loan": "price.max=8000",
        "under 10k >> what can I get for 12": "price.max=12000",
        "under 20k >> knock 500 off my maximum": "price.max=19500",
        "over 20k >> whoops, I meant under": "price.max=20000",
        "£9k-£12k, 68 plate or newer": "price.min=9000 price.max=12000 year.min=2018",
        "not a penny over £8,000": "price.max=8000",
        "must carry a tonne and a half": "payload.min=1500",
        "LS1 4AP, 30 mile radius": "location.cities=Leeds location.radius=30",
        "I've been reading up, and I play polo. A 4x4 in Bath": "location.cities=Bath drivetrain.any=4wd",
        "Me Corsa's knackered, owt under 4 grand?": "price.max=4000",
        "ULEZ compliant please": "tags.all=ulez",
        "golf >> Polo'll do an' all": "make_model.any=Volkswagen Golf|Volkswagen Polo",
    },
    "in": {
        "5 lakh >> thoda badha ke 6 kar do": "price.max=600000",
        "saade teen lakh tak, diesel nahi": "price.max=350000 fuel.none=diesel",
        "6.5L, 1,07,000 km se kam": "price.max=650000 mileage.max=107000",
        "6 aur 8 lakh ke beech": "price.min=600000 price.max=800000",
        "chhota hathi, 12 quintal load": "make_model.any=Tata Ace payload.min=1200",
        "mileage 20 se upar": "economy.min=20",
        "teen saal se zyada purani nahi": "year.min=2024",
        "tipper or reefer body nahi, open body chahiye": "tags.none=tipper|reefer tags.all=open_body",
        "mere bhai ke paas Thar hai, mujhe Scorpio chahiye": "make_model.any=Mahindra Scorpio",
        "city or verna >> koi bhi city": "make_model.any=Honda City|Hyundai Verna",
    },
    "eu": {"kombi under €15.000, max 5 l/100km": "body.any=wagon price.max=15000 economy.min=20"},
}


@pytest.mark.parametrize(
    ("market", "script", "wishes"), [(market, *case) for market, cases in CASES.items() for case in cases.items()]
)
def test_a_wish_is_read_in_full(market, script, wishes):
    chat = after(market, script)
    assert chat.wishes == wishes
    assert (chat.line["asked"], chat.line["not_applied"]) == (False, [])


def test_an_unknown_word_beside_a_wish_calls_for_a_model_and_is_not_named():
    assert after("us", "a Kia under 20k please").reading.doubt == ""
    reading = after("us", "Kias make my toes curl").reading
    assert "toes curl" in reading.doubt
    assert reading.unused == ()


@pytest.mark.parametrize(
    ("text", "wishes", "unused"),
    [
        ("a truck with a V8 and a long bed", "body.any=pickup", ["V8", "long bed"]),
        ("SUV with good visibility, thanks a lot", "body.any=suv", ["visibility"]),
        ("sedan, 0-60 under 6 seconds", "body.any=sedan", ["0-60", "under 6 seconds"]),
        ("for commuting and fishing", "~needs.all=commuting", ["fishing"]),
        ("washable mats and under 20k", "price.max=20000", ["washable mats"]),
        ("in Texas", "", ["Texas"]),
        ("I want a Zorblax", "", ["Zorblax"]),
    ],
)
def test_what_it_cannot_use_is_named_and_sent_to_the_model(text, wishes, unused):
    chat = after("us", text)
    assert chat.wishes == wishes
    assert chat.calls[-1].quotes == [text[start:end] for start, end in chat.reading.unused] == unused
    assert chat.reading.doubt
