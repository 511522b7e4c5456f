import uuid

from django.contrib.auth.models import Permission, User
from django.urls import reverse
from django.utils.html import strip_tags

from assistant.llm.stand_in import StandIn
from assistant.models import Conversation
from assistant.models.review import Flag, Review
from assistant.tools.inputs import ToolCall
from assistant.turns.running import converse
from tests.factories import add_vehicle


def add_stock():
    add_vehicle(stock_id="CIVIC")
    add_vehicle(stock_id="RAV4", make="Toyota", model="RAV4", body="suv", price=24_000)
    add_vehicle(stock_id="F150", make="Ford", model="F-150", body="pickup", price=31_000, fuel="diesel")


def add_staff(name, *codenames):
    user = User.objects.create_user(name, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return user


def chat(*messages, **fields):
    conversation = Conversation.objects.create(**{"visitor": uuid.uuid4()} | fields)
    for message in messages:
        converse(conversation, message)
    conversation.refresh_from_db()
    return conversation


def chat_with_model(message, *rounds):
    """Each round is the one call of a response."""
    conversation = chat()
    converse(conversation, message, model=StandIn(*([call] for call in rounds)))
    return conversation


def change(field, quote, **rest):
    return ToolCall(
        name="change_search", arguments={"changes": [{"op": "set", "field": field, "quote": quote, **rest}]}
    )


def flags_of(conversation):
    return Flag(Review.objects.filter(conversation=conversation).values_list("flags", flat=True).first() or 0)


def url(name, *args):
    return reverse(f"admin:review_{name}", args=[getattr(one, "pk", one) for one in args])


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


def correction(*rules, **more):
    data = {"form-TOTAL_FORMS": len(rules), "form-INITIAL_FORMS": 0, "sort": "best", **more}
    for index, rule in enumerate(rules):
        data |= {f"form-{index}-{name}": one for name, one in zip(("strength", "rule", "value"), rule, strict=True)}
    return data
