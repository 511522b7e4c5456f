import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("search", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60, unique=True, verbose_name="Key")),
                ("name", models.CharField(max_length=60, verbose_name="Name")),
                (
                    "phrases",
                    models.TextField(
                        blank=True, help_text="What shoppers say for it, one phrase a line.", verbose_name="Phrases"
                    ),
                ),
                ("text", models.TextField(max_length=2000, verbose_name="Answer")),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=150, primary_key=True, serialize=False)),
                ("count", models.IntegerField(default=0)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Business",
            fields=[
                ("id", models.SmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(default="Forecourt", max_length=80, verbose_name="Name")),
                (
                    "logo",
                    models.ImageField(
                        blank=True,
                        upload_to="logo",
                        validators=[django.core.validators.FileExtensionValidator(["png", "jpg", "jpeg", "webp"])],
                        verbose_name="Logo",
                    ),
                ),
                (
                    "colour",
                    models.CharField(
                        default="#0b6b5c",
                        help_text="It is darkened or lightened where text would be hard to read.",
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator("\\A#[0-9a-fA-F]{6}\\Z", "Write it as #0b6b5c.")
                        ],
                        verbose_name="Colour",
                    ),
                ),
                ("greeting", models.CharField(blank=True, max_length=300, verbose_name="Greeting")),
                (
                    "finance_rate",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=5,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Yearly interest rate (%)",
                    ),
                ),
                (
                    "finance_months",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="Term (months)",
                    ),
                ),
                (
                    "finance_deposit",
                    models.SmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(90),
                        ],
                        verbose_name="Deposit (% of the price)",
                    ),
                ),
            ],
            options={
                "verbose_name": "Business",
                "verbose_name_plural": "Business",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_business"),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("finance_months", None), ("finance_rate", None)),
                            models.Q(("finance_months__isnull", False), ("finance_rate__isnull", False)),
                            _connector="OR",
                        ),
                        name="finance_terms_are_whole",
                        violation_error_message="Give both the rate and the term, or neither.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lease_token", models.UUIDField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("lease_attempts", models.SmallIntegerField(default=0, editable=False)),
                ("public_id", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("web", "Web"),
                            ("replay", "Replay"),
                            ("sample", "Sample"),
                            ("mcp", "MCP"),
                            ("rerun", "Rerun"),
                        ],
                        default="web",
                        max_length=10,
                        verbose_name="Channel",
                    ),
                ),
                ("visitor", models.UUIDField(editable=False, null=True)),
                ("title", models.CharField(blank=True, max_length=120, verbose_name="First message")),
                ("state", models.JSONField(default=dict, editable=False)),
                ("accepted", models.IntegerField(default=0, editable=False)),
                ("answered", models.IntegerField(default=0, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name="Started"),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, editable=False, verbose_name="Last message"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["visitor", "-updated_at"], name="conversation_of_visitor"),
                    models.Index(
                        condition=models.Q(("accepted__gt", models.F("answered"))),
                        fields=["id"],
                        name="conversation_unanswered",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("answered__lte", models.F("accepted"))), name="answers_follow_messages"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sequence", models.IntegerField()),
                ("idempotency_key", models.CharField(max_length=64)),
                ("correlation_id", models.UUIDField(default=uuid.uuid4)),
                ("text", models.TextField()),
                ("calls", models.JSONField(default=list)),
                ("on_screen", models.BigIntegerField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Answered"),
                            ("fell_back", "Answered without the model"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("read_by", models.CharField(blank=True, max_length=10)),
                ("routing_reason", models.TextField(blank=True)),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                ("reply", models.JSONField(default=dict)),
                ("model_calls", models.SmallIntegerField(default=0)),
                ("input_tokens", models.IntegerField(default=0)),
                ("output_tokens", models.IntegerField(default=0)),
                ("limit", models.CharField(blank=True, max_length=30)),
                ("feedback", models.SmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="assistant.conversation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShortlistEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("visitor", models.UUIDField()),
                ("price", models.IntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "vehicle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="search.vehicle"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reading", "Reading"),
                            ("model", "Model"),
                            ("tool", "Tool"),
                            ("fallback", "Fallback"),
                            ("recheck", "Recheck"),
                            ("error", "Error"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("category", models.CharField(default="ok", max_length=20)),
                ("correlation_id", models.UUIDField(default=uuid.uuid4)),
                ("attempts", models.SmallIntegerField(default=1)),
                ("milliseconds", models.FloatField(default=0)),
                ("data", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="assistant.run",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("conversation", "sequence"), name="one_run_a_place"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("conversation", "idempotency_key"), name="one_run_a_message"),
        ),
        migrations.AddConstraint(
            model_name="shortlistentry",
            constraint=models.UniqueConstraint(fields=("visitor", "vehicle"), name="shortlisted_once"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("run", "key"), name="one_step_a_key"),
        ),
    ]
