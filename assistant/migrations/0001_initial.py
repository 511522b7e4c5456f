import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import assistant.models.enquiries


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("search", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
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
                ("address_digest", models.CharField(blank=True, editable=False, max_length=32)),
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
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                "permissions": [
                    ("review_conversations", "Can review conversations"),
                    ("manage_privacy", "Can set the retention period and erase a person"),
                ],
                "default_permissions": (),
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
                ("stop_requested", models.BooleanField(default=False)),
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
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lease_token", models.UUIDField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("lease_attempts", models.SmallIntegerField(default=0, editable=False)),
                ("label", models.CharField(max_length=400)),
                ("key", models.UUIDField(default=uuid.uuid4)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Not yet tried"),
                            ("sending", "Being sent"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("unknown", "Sent, outcome unknown"),
                        ],
                        default="pending",
                        max_length=10,
                        verbose_name="Status",
                    ),
                ),
                ("next_try_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("attempts", models.JSONField(default=list)),
                ("acknowledged", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Destination",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("email", "E-mail to a person"),
                            ("adf", "ADF e-mail to a CRM"),
                            ("webhook", "Webhook"),
                        ],
                        default="email",
                        max_length=10,
                        verbose_name="Kind",
                    ),
                ),
                (
                    "address",
                    models.CharField(
                        help_text="One e-mail address, or the webhook's https:// address.",
                        max_length=1000,
                        verbose_name="Address",
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=assistant.models.enquiries.new_secret,
                        editable=False,
                        max_length=100,
                        verbose_name="Signing secret",
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="Send enquiries here")),
            ],
            options={
                "verbose_name": "enquiry destination",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="DismissedDraft",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="EmbeddingSite",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "origin",
                    models.CharField(
                        help_text="Such as https://www.example.com. With and without www are two sites, so list both.",
                        max_length=300,
                        unique=True,
                        verbose_name="Address",
                    ),
                ),
            ],
            options={
                "verbose_name": "site that shows the chat",
                "verbose_name_plural": "sites that show the chat",
                "ordering": ["origin"],
            },
        ),
        migrations.CreateModel(
            name="Enquiry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "reference",
                    models.CharField(
                        default=assistant.models.enquiries.new_reference,
                        editable=False,
                        max_length=9,
                        unique=True,
                        verbose_name="Reference",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("question", "Question"), ("test_drive", "Test drive"), ("callback", "Call back")],
                        max_length=12,
                        verbose_name="Request",
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                ("phone", models.CharField(blank=True, max_length=40, verbose_name="Phone")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="E-mail")),
                ("preferred_day", models.DateField(blank=True, null=True, verbose_name="Preferred day")),
                (
                    "preferred_time",
                    models.CharField(
                        blank=True,
                        choices=[("morning", "Morning"), ("afternoon", "Afternoon"), ("evening", "Evening")],
                        max_length=10,
                        verbose_name="Preferred time",
                    ),
                ),
                ("message", models.TextField(blank=True, max_length=2000, verbose_name="Message")),
                ("particulars", models.JSONField(default=dict, editable=False)),
                ("site", models.CharField(editable=False, max_length=300)),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, editable=False, verbose_name="Received"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("contacted", "Contacted"),
                            ("appointment", "Appointment made"),
                            ("won", "Bought"),
                            ("closed", "Closed"),
                            ("spam", "Spam"),
                        ],
                        default="new",
                        max_length=12,
                        verbose_name="Status",
                    ),
                ),
                ("read_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "enquiry",
                "verbose_name_plural": "enquiries",
            },
        ),
        migrations.CreateModel(
            name="EnquiryNote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("author", models.CharField(max_length=300)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ModelSettings",
            fields=[
                ("id", models.SmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "advice",
                    models.BooleanField(
                        default=False,
                        help_text="Lets the model add a few sentences of general buying advice, which shoppers see labelled as AI.",
                        verbose_name="Allow AI advice",
                    ),
                ),
                (
                    "seconds",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="After this long the built-in reader answers instead.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(300),
                        ],
                        verbose_name="Seconds a message",
                    ),
                ),
                (
                    "visitor_tokens",
                    models.PositiveBigIntegerField(default=500000, verbose_name="Tokens a visitor a day"),
                ),
                (
                    "address_tokens",
                    models.PositiveBigIntegerField(
                        default=1000000,
                        help_text="For all the visitors who share one.",
                        verbose_name="Tokens a network address a day",
                    ),
                ),
                (
                    "day_tokens",
                    models.PositiveBigIntegerField(
                        default=5000000, help_text="For all visitors and replays together.", verbose_name="Tokens a day"
                    ),
                ),
                (
                    "input_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=10,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Price of a million input tokens",
                    ),
                ),
                (
                    "cached_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="Empty counts them at the full price.",
                        max_digits=10,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Price of a million cached input tokens",
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=10,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Price of a million output tokens",
                    ),
                ),
            ],
            options={
                "verbose_name": "Language model",
                "verbose_name_plural": "Language model",
            },
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                ("model", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("reason", models.TextField()),
                ("slow_failures", models.IntegerField(default=0)),
                ("paused_until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                ("id", models.SmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "days",
                    models.SmallIntegerField(
                        default=90,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                        verbose_name="Days to keep a conversation",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ShortlistEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("visitor", models.UUIDField()),
                ("price", models.IntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
            ],
            options={
                "ordering": ["id"],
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
            name="TokenUse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("spender", models.CharField(max_length=36)),
                ("tokens", models.BigIntegerField(default=0)),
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
            name="Review",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review",
                        serialize=False,
                        to="assistant.conversation",
                    ),
                ),
                ("flags", models.IntegerField(default=0)),
                ("waiting", models.BooleanField(default=False)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("good", "Handled well"),
                            ("misread", "Misread"),
                            ("stock_gap", "Not in stock"),
                            ("fault", "Fault"),
                        ],
                        max_length=10,
                        verbose_name="Verdict",
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=2000, verbose_name="Note")),
                ("reviewed_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["visitor", "-updated_at"], name="conversation_of_visitor"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("accepted__gt", models.F("answered"))),
                fields=["id"],
                name="conversation_unanswered",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.CheckConstraint(
                condition=models.Q(("answered__lte", models.F("accepted"))), name="answers_follow_messages"
            ),
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="correction",
                        serialize=False,
                        to="assistant.run",
                    ),
                ),
                ("state", models.JSONField()),
                ("asks", models.BooleanField(default=False)),
                ("not_applied", models.BooleanField(default=False)),
                ("saved_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="TurnNote",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="note",
                        serialize=False,
                        to="assistant.run",
                    ),
                ),
                ("channel", models.CharField(max_length=10)),
                ("correlation_id", models.UUIDField(db_index=True)),
                ("day", models.DateField(db_index=True)),
                ("flags", models.IntegerField()),
                (
                    "stage",
                    models.SmallIntegerField(choices=[(0, "Talked"), (1, "Searched"), (2, "Found"), (3, "Looked")]),
                ),
                ("typed", models.BooleanField()),
                ("searched", models.BooleanField()),
                ("used_model", models.BooleanField()),
                ("milliseconds", models.IntegerField()),
                ("tokens", models.IntegerField()),
                ("words", models.TextField()),
                ("phrases", models.TextField(blank=True)),
                ("unmet", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="conversation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="assistant.conversation",
            ),
        ),
        migrations.AddConstraint(
            model_name="destination",
            constraint=models.UniqueConstraint(fields=("kind", "address"), name="one_destination"),
        ),
        migrations.AddField(
            model_name="delivery",
            name="destination",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="deliveries",
                to="assistant.destination",
            ),
        ),
        migrations.AddField(
            model_name="dismisseddraft",
            name="conversation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="assistant.conversation"
            ),
        ),
        migrations.AddField(
            model_name="enquiry",
            name="conversation",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="enquiries",
                to="assistant.conversation",
            ),
        ),
        migrations.AddField(
            model_name="enquiry",
            name="owner",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="Owner",
            ),
        ),
        migrations.AddField(
            model_name="enquiry",
            name="vehicle",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="search.vehicle",
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="enquiry",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deliveries",
                to="assistant.enquiry",
            ),
        ),
        migrations.AddField(
            model_name="enquirynote",
            name="enquiry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="assistant.enquiry"
            ),
        ),
        migrations.AddConstraint(
            model_name="modelsettings",
            constraint=models.CheckConstraint(condition=models.Q(("id", 1)), name="one_row_of_model_settings"),
        ),
        migrations.AddConstraint(
            model_name="modelsettings",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("input_price", None), ("output_price", None)),
                    models.Q(("input_price__isnull", False), ("output_price__isnull", False)),
                    _connector="OR",
                ),
                name="token_prices_are_whole",
                violation_error_message="Give both the input and the output price, or neither.",
            ),
        ),
        migrations.AddConstraint(
            model_name="retention",
            constraint=models.CheckConstraint(condition=models.Q(("days__gte", 1), ("id", 1)), name="one_retention"),
        ),
        migrations.AddField(
            model_name="shortlistentry",
            name="vehicle",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="search.vehicle"),
        ),
        migrations.AddField(
            model_name="step",
            name="run",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="assistant.run"
            ),
        ),
        migrations.AddConstraint(
            model_name="tokenuse",
            constraint=models.UniqueConstraint(fields=("day", "spender"), name="one_token_count_a_day"),
        ),
        migrations.AddField(
            model_name="review",
            name="reviewer",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="reviewer",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="turnnote",
            name="conversation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="assistant.conversation"
            ),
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
            model_name="enquiry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("name", ""), _negated=True), models.Q(("email", ""), ("phone", ""), _negated=True)
                ),
                name="enquiry_can_be_answered",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("next_try_at__isnull", False)), fields=["next_try_at"], name="delivery_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("enquiry", "destination"), name="one_delivery_a_destination"),
        ),
        migrations.AddConstraint(
            model_name="shortlistentry",
            constraint=models.UniqueConstraint(fields=("visitor", "vehicle"), name="shortlisted_once"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("run", "key"), name="one_step_a_key"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("waiting", True)), fields=["-flags", "-conversation"], name="review_queue"
            ),
        ),
    ]
