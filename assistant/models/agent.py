"""What an admin sets for the language model, and what all workers share about it."""

from datetime import timedelta
from decimal import Decimal
from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from search.jobs.periodic import every

EVERYONE = "everyone"
DAYS_KEPT = 7
PRICE: dict[str, Any] = {
    "max_digits": 10,
    "decimal_places": 4,
    "null": True,
    "blank": True,
    "validators": [MinValueValidator(0)],
}


class ModelSettings(models.Model):
    """The single row of settings. Which model is used, and its key, come from the environment."""

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    advice = models.BooleanField(
        _("Allow AI advice"),
        default=False,
        help_text=_("Lets the model add a few sentences of general buying advice, which shoppers see labelled as AI."),
    )
    seconds = models.PositiveSmallIntegerField(
        _("Seconds a message"),
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(300)],
        help_text=_("After this long the built-in reader answers instead."),
    )
    visitor_tokens = models.PositiveBigIntegerField(_("Tokens a visitor a day"), default=500_000)
    address_tokens = models.PositiveBigIntegerField(
        _("Tokens a network address a day"), default=1_000_000, help_text=_("For all the visitors who share one.")
    )
    day_tokens = models.PositiveBigIntegerField(
        _("Tokens a day"), default=5_000_000, help_text=_("For all visitors and replays together.")
    )
    input_price = models.DecimalField(_("Price of a million input tokens"), **PRICE)
    cached_price = models.DecimalField(
        _("Price of a million cached input tokens"), help_text=_("Empty counts them at the full price."), **PRICE
    )
    output_price = models.DecimalField(_("Price of a million output tokens"), **PRICE)

    class Meta:
        verbose_name = verbose_name_plural = _("Language model")
        constraints = [
            models.CheckConstraint(name="one_row_of_model_settings", condition=Q(id=1)),
            models.CheckConstraint(
                name="token_prices_are_whole",
                condition=Q(input_price=None, output_price=None)
                | Q(input_price__isnull=False, output_price__isnull=False),
                violation_error_message=_("Give both the input and the output price, or neither."),
            ),
        ]

    def __str__(self) -> str:
        return str(_("Settings"))

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls()

    def cost(self, input_tokens: int, cached_tokens: int, output_tokens: int) -> float | None:
        """In the currency of the prices. None where there are no prices."""
        if self.input_price is None or self.output_price is None:
            return None
        cached_price = self.input_price if self.cached_price is None else self.cached_price
        total = (input_tokens - cached_tokens) * self.input_price + cached_tokens * cached_price
        return float((total + output_tokens * self.output_price) / Decimal(1_000_000))


class TokenUse(models.Model):
    """The tokens used or reserved in one day, by one visitor, one network address or everyone."""

    day = models.DateField()
    spender = models.CharField(max_length=36)
    tokens = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "spender"], name="one_token_count_a_day")]

    def __str__(self) -> str:
        return f"{self.day} {self.spender}"


class Outage(models.Model):
    """Exists while the latest request to a model has failed."""

    model = models.CharField(primary_key=True, max_length=200)
    reason = models.TextField()
    # Messages in a row that the provider kept waiting in vain.
    slow_failures = models.IntegerField(default=0)
    # Once there are several, the model is not tried before this.
    paused_until = models.DateTimeField()

    def __str__(self) -> str:
        return self.model


def tokens_today() -> tuple[int, int]:
    """Today's tokens, and the cap on them."""
    used = TokenUse.objects.filter(day=timezone.localdate(), spender=EVERYONE).values_list("tokens", flat=True).first()
    return used or 0, ModelSettings.current().day_tokens


@every(timedelta(days=1))
def forget_old_token_counts() -> None:
    TokenUse.objects.filter(day__lt=timezone.localdate() - timedelta(days=DAYS_KEPT)).delete()
