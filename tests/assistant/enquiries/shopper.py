import re
import uuid

from django.core import signing
from django.test import Client
from django.urls import reverse

from assistant.chat import visitor
from assistant.models import Conversation
from assistant.tools.inputs import DraftEnquiry, call
from assistant.turns.running import converse
from tests.assistant.enquiries.making import ANSWERS


class Shopper:
    """A browser with its own conversation, and with CSRF checks on."""

    def __init__(self, *, framed=False):
        who = uuid.uuid4()
        self.token = signing.Signer(salt=visitor.SALT).sign(who.hex)
        self.conversation = Conversation.objects.create(visitor=who)
        self.client = Client(enforce_csrf_checks=True, headers={visitor.HEADER: self.token} if framed else {})
        if not framed:
            self.client.cookies[visitor.COOKIE] = self.token
        self.address = reverse("conversation", kwargs={"public_id": self.conversation.public_id})

    def draft(self, vehicle=None, kind="question"):
        arguments = DraftEnquiry(kind=kind, stock_ids=[vehicle.stock_id] if vehicle else [])
        converse(self.conversation, "Enquire", [call(arguments)])
        return self.page()

    def page(self):
        return self.client.get(self.address).text

    def send(self, page, headers=None, **answers):
        action, hidden = form_on(page)
        return self.client.post(action, hidden | ANSWERS | answers, headers=headers)


def form_on(page):
    form = re.search(r'<form class="enquiry".*?</form>', page, re.DOTALL)[0]
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', form)
    return re.search(r'action="([^"]+)"', form)[1], dict(hidden)


def has_form(page):
    return '<form class="enquiry"' in page
