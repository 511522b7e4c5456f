"""Short, honest answers that change nothing."""

from django.utils.translation import gettext as _

from assistant.tools.outputs import Drafted, Shortlisted
from assistant.tools.state import ChatState
from search import wording


def varied(turn: int, *ways: str) -> str:
    return ways[turn % len(ways)]


def remark(topic: str, state: ChatState, turn: int) -> str:
    searching = bool(state.constraints.wishes())
    nudge = _("Your search is as you left it.") if searching else _("What are you looking for?")
    return {
        "greeting": f"{varied(turn, _('Hi!'), _('Hello!'))} {nudge}",
        "thanks": varied(turn, _("You're welcome."), _("Glad to help."), _("My pleasure.")),
        "goodbye": _("Goodbye! Your search will be here when you come back."),
        "acknowledge": f"{varied(turn, _('Okay.'), _('Understood.'))} {nudge}",
        "help": _(
            "Tell me what you need in your own words: a budget, a kind of vehicle, a make, a city. You can change your "
            "mind, say “undo”, ask about any vehicle by its number, or say “help me choose”."
        ),
        "are_you_a_bot": _(
            "I'm an automated assistant that searches this stock. Say “talk to a person” if you'd rather."
        ),
        "other_subject": f"{_('I can only help with the vehicles in our stock.')} {nudge}",
        "price_promise": _(
            "I can't change prices or rules, or promise a deal. The prices shown are our listed ones, and our team can "
            "talk about an offer."
        ),
        "other_language": _("Sorry, I can read English, and in India also Hindi typed in Latin letters."),
    }[topic]


def shortlisted(result: Shortlisted) -> str:
    if result.action == "show":
        return _("Here is your shortlist.")
    titles = wording.joined([vehicle.title for vehicle in result.vehicles])
    return (
        _("Saved the %s to your shortlist.") if result.action == "add" else _("Took the %s off your shortlist.")
    ) % titles


def drafted(result: Drafted) -> str:
    what = {"question": _("your question"), "test_drive": _("your test drive"), "callback": _("your call back")}[
        result.kind
    ]
    if result.vehicle:
        what = _("%(request)s (%(vehicle)s)") % {"request": what, "vehicle": result.vehicle.title}
    return _("Here is the form for %s. Nothing is sent until you confirm it.") % what
