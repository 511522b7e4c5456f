"""Where stock comes from, and each import's journey from a file to the vehicles. See `search.stock.imports`."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from search.models.background import Leased


class Source(models.Model):
    name = models.CharField(_("Name"), max_length=100, unique=True)
    address = models.CharField(
        _("Feed address"), max_length=2000, blank=True, help_text=_("Leave it empty if you upload the files yourself.")
    )
    every_hours = models.SmallIntegerField(
        _("Hours between pulls"),
        null=True,
        blank=True,
        default=6,
        validators=[MinValueValidator(1), MaxValueValidator(720)],
        help_text=_("Leave it empty to pull only by hand."),
    )
    is_complete = models.BooleanField(
        _("Each file lists all of this source's stock"),
        default=True,
        help_text=_("Its vehicles that a file leaves out are withdrawn. Other sources' vehicles are never withdrawn."),
    )
    # The last applied `search.stock.options.Options`.
    options = models.JSONField(default=dict, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    pulled_at = models.DateTimeField(null=True, editable=False)
    imported_at = models.DateTimeField(_("Last imported"), null=True, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Stage(models.TextChoices):
    RECEIVING = "receiving", _("Receiving the file")
    FETCHING = "fetching", _("Fetching the feed")
    MAPPING = "mapping", _("Columns to check")
    PLANNING = "planning", _("Checking the rows")
    PREVIEW = "preview", _("Ready to apply")
    HELD = "held", _("Held for confirmation")
    APPLYING = "applying", _("Applying")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


WORKING = (Stage.FETCHING, Stage.PLANNING, Stage.APPLYING)
WAITING = (Stage.MAPPING, Stage.PREVIEW, Stage.HELD)


class Outcome(models.TextChoices):
    ADD = "add", _("Added")
    CHANGE = "change", _("Changed")
    WITHDRAW = "withdraw", _("Withdrawn")
    REFUSE = "refuse", _("Refused")
    KEEP = "keep", _("Staff edits kept")
    WARN = "warn", _("Warnings")


class StockImport(Leased):
    source = models.ForeignKey(Source, models.CASCADE, verbose_name=_("Source"), related_name="imports")
    file_name = models.CharField(_("File"), max_length=255)
    who = models.CharField(_("By"), max_length=200)
    stage = models.CharField(_("Stage"), max_length=10, choices=Stage.choices, db_index=True)
    # Whether it goes from stage to stage with nobody looking, stopping only when it is held.
    automatic = models.BooleanField(default=False)
    replace = models.BooleanField(default=False)
    overwrite_edits = models.BooleanField(default=False)
    options = models.JSONField(default=dict)
    header = models.JSONField(default=list)
    private_columns = models.JSONField(default=list)
    rows = models.IntegerField(default=0)
    # By Outcome, with "same" for the rows that change nothing and "sample" for the sample vehicles that it retires.
    counts = models.JSONField(default=dict)
    notes = models.JSONField(default=list)
    # Why it stopped.
    message = models.TextField(blank=True)
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)
    created_at = models.DateTimeField(_("Started"), default=timezone.now)
    planned_at = models.DateTimeField(null=True)
    applied_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return f"{self.file_name} ({self.source})"


class Batch(models.Model):
    """Part of an import's rows or of its plan, small enough for one short transaction."""

    stock_import = models.ForeignKey(StockImport, models.CASCADE, related_name="batches")
    # An Outcome, or "rows" for the file itself.
    kind = models.CharField(max_length=10)
    applied = models.BooleanField(default=False)
    packed = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.kind
