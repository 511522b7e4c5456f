from typing import Self

from django.core.validators import FileExtensionValidator, MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from search.models.labels import Phrased


class Business(models.Model):
    """The single row that says whose stock this is."""

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("Name"), max_length=80, default="Forecourt")
    logo = models.ImageField(
        _("Logo"), upload_to="logo", blank=True, validators=[FileExtensionValidator(["png", "jpg", "jpeg", "webp"])]
    )
    colour = models.CharField(
        _("Colour"),
        max_length=7,
        default="#0b6b5c",
        validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", _("Write it as #0b6b5c."))],
        help_text=_("It is darkened or lightened where text would be hard to read."),
    )
    greeting = models.CharField(_("Greeting"), max_length=300, blank=True)
    finance_rate = models.DecimalField(
        _("Yearly interest rate (%)"),
        max_digits=5,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
    )
    finance_months = models.SmallIntegerField(
        _("Term (months)"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(120)]
    )
    finance_deposit = models.SmallIntegerField(
        _("Deposit (% of the price)"), default=10, validators=[MinValueValidator(0), MaxValueValidator(90)]
    )

    class Meta:
        verbose_name = verbose_name_plural = _("Business")
        constraints = [
            models.CheckConstraint(name="one_business", condition=models.Q(id=1)),
            models.CheckConstraint(
                name="finance_terms_are_whole",
                condition=models.Q(finance_rate=None, finance_months=None)
                | models.Q(finance_rate__isnull=False, finance_months__isnull=False),
                violation_error_message=_("Give both the rate and the term, or neither."),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls()


class Answer(Phrased):
    """The business's own words on a topic. The assistant quotes them unchanged."""

    text = models.TextField(_("Answer"), max_length=2000)
