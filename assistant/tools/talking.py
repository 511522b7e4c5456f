"""The tools that answer or ask without touching the search."""

from django.utils.translation import gettext as _

from assistant.models import Answer
from assistant.tools import questions
from assistant.tools.contract import Outcome, ToolContext
from assistant.tools.inputs import AskShopper, BusinessAnswer, DraftEnquiry, NoteUnapplied, SmallTalk, call
from assistant.tools.outputs import Asked, Quoted, Remark, Unapplied
from assistant.tools.state import Option, Question
from search import wording
from search.change_request import wanted_part
from search.constraints import Condition
from search.fields import FIELDS
from search.names import StockNames
from search.text import fold


def ask_shopper(arguments: AskShopper, context: ToolContext) -> Outcome:
    names = context.names
    if arguments.topic == "what_number" and arguments.number:
        text = _("What does %s refer to?") % wording.number(arguments.number, names.market)
        question = Question(kind="clarify", text=text, options=_meanings(arguments.number, names))
    elif arguments.topic == "what_value" and (name := arguments.field):
        values = [names.spelling_of(value) if name == "make_model" else value for value in arguments.options]
        answers = (
            Condition(all=(value,)) if wanted_part(name) == "all" else Condition(any=(value,))
            for value in values
            if value and (name == "make_model" or value in names.values_of(name))
        )
        options = tuple(questions.setting(name, answer, names) for answer in answers)
        question = Question(kind="clarify", text=questions.prompt_for(name, names), field=name, options=options)
    elif arguments.topic == "which_vehicle" and context.on_screen and context.on_screen.items:
        question = Question(kind="clarify", text=_("Which one do you mean? Its number will do."))
    else:
        text = _("I didn't follow that. Could you put it another way, or say “help”?")
        question = Question(kind="clarify", text=text)
    return Outcome(Asked(question=question.text), context.state.but(question=question))


def _meanings(number: int, names: StockNames) -> tuple[Option, ...]:
    """The likely readings of a bare number. People leave out the thousands, or the lakhs."""
    price = number * (wording.LAKH if names.market.currency == "INR" else 1000) if number < 200 else number
    meanings = {"price": Condition(max=price), "mileage": Condition(max=number * 1000 if number < 300 else number)}
    if 2 <= number <= 9:
        meanings["seats"] = Condition(min=number)
    return tuple(
        questions.setting(name, condition, names)
        for name, condition in meanings.items()
        if (condition.max or 0) <= FIELDS[name].high
    )


def note_unapplied(arguments: NoteUnapplied, context: ToolContext) -> Outcome:
    return Outcome(Unapplied(quotes=tuple(arguments.quotes)), context.state)


def small_talk(arguments: SmallTalk, context: ToolContext) -> Outcome:
    return Outcome(Remark(topic=arguments.topic), context.state)


def business_answer(arguments: BusinessAnswer, context: ToolContext) -> Outcome:
    # The topic "returns" also finds an answer that staff named "Return policy".
    stem = fold(arguments.topic).removesuffix("s")
    for answer in sorted(Answer.objects.all(), key=lambda answer: answer.slug != arguments.topic):
        if stem and any(stem in fold(words) for words in (answer.slug, *answer.phrase_list())):
            return Outcome(Quoted(topic=answer.slug, text=answer.text), context.state)
    contact = Option(label=_("Ask our team"), calls=(call(DraftEnquiry(kind="question")),))
    return Outcome(Quoted(topic=arguments.topic), context.state.suggesting(Question(kind="offer", options=(contact,))))
