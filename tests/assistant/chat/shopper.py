import uuid

from django.test import Client

from assistant.models import Conversation


class Shopper:
    """A visitor with a cookie and one conversation, sending what the page would."""

    def __init__(self, **client_options):
        self.client = Client(**client_options)
        self.client.get("/")
        self.id = uuid.uuid4()
        self.url = f"/c/{self.id}/"

    def post(self, path, **fields):
        return self.client.post(self.url + path, fields, headers={"HX-Request": "true"})

    def say(self, text, **fields):
        return self.post("say/", text=text, **fields)

    def page(self):
        return self.client.get(self.url)

    @property
    def conversation(self):
        return Conversation.objects.get(public_id=self.id)

    @property
    def must(self):
        return self.conversation.state.get("constraints", {}).get("must", {})
