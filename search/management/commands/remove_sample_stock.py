from typing import Any

from django.core.management.base import BaseCommand

from search.management import WHO
from search.stock.editing import remove_sample_stock


class Command(BaseCommand):
    help = "Take the sample vehicles off sale. Your own are untouched."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Sample vehicles removed: {remove_sample_stock(WHO):,}.")
