import secrets
from argparse import ArgumentParser

from django.contrib.auth.models import User
from django.db import transaction

from assistant.management.commands import serve
from assistant.review.samples import add_sample_conversations
from search.installation import current_market
from search.models import Vehicle
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles


class Command(serve.Command):
    help = "Serve on loopback, after giving an empty database sample stock and an admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def prepare(self) -> None:
        if not Vehicle.objects.exists():
            self.stdout.write("Loading sample stock…")
            with transaction.atomic():
                add_vehicles(sample_vehicles(current_market()), is_sample=True)
            add_sample_conversations()
        if not User.objects.exists():
            password = secrets.token_urlsafe(12)
            User.objects.create_superuser("admin", password=password)
            self.stdout.write(f"Sign in to the admin as admin, with the password {password} (shown only this once)")
