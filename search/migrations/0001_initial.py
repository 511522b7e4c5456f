import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import search.models.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Need",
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
                ("preferences", models.JSONField(default=dict, verbose_name="Preferences")),
                (
                    "caveat",
                    models.CharField(
                        blank=True,
                        help_text="Said whenever a shopper asks for this need.",
                        max_length=200,
                        verbose_name="Caveat",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PeriodicRun",
            fields=[
                ("name", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("started_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="Name")),
                (
                    "address",
                    models.CharField(
                        blank=True,
                        help_text="Leave it empty if you upload the files yourself.",
                        max_length=2000,
                        verbose_name="Feed address",
                    ),
                ),
                (
                    "every_hours",
                    models.SmallIntegerField(
                        blank=True,
                        default=6,
                        help_text="Leave it empty to pull only by hand.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="Hours between pulls",
                    ),
                ),
                (
                    "is_complete",
                    models.BooleanField(
                        default=True,
                        help_text="Its vehicles that a file leaves out are withdrawn. Other sources' vehicles are never withdrawn.",
                        verbose_name="Each file lists all of this source's stock",
                    ),
                ),
                ("options", models.JSONField(default=dict, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("pulled_at", models.DateTimeField(editable=False, null=True)),
                ("imported_at", models.DateTimeField(editable=False, null=True, verbose_name="Last imported")),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Synonym",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("phrase", models.CharField(max_length=100, unique=True, verbose_name="Phrase")),
                (
                    "field",
                    models.CharField(
                        choices=[
                            ("make_model", "Make and model"),
                            ("body", "Body"),
                            ("location", "Location"),
                            ("fuel", "Fuel"),
                            ("transmission", "Transmission"),
                            ("drivetrain", "Drivetrain"),
                            ("condition", "Condition"),
                            ("colour", "Colour"),
                            ("trim", "Trim"),
                            ("features", "Features"),
                            ("tags", "Tags"),
                            ("needs", "Needs"),
                        ],
                        max_length=30,
                        verbose_name="Field",
                    ),
                ),
                ("value", models.CharField(max_length=100, verbose_name="Value")),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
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
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                (
                    "market",
                    models.CharField(choices=[("us", "us"), ("uk", "uk"), ("in", "in"), ("eu", "eu")], max_length=2),
                ),
                ("names_version", models.UUIDField(default=uuid.uuid4)),
                ("lot_city", models.CharField(blank=True, max_length=100)),
                ("lot_region", models.CharField(blank=True, max_length=60)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_installation")],
            },
        ),
        migrations.CreateModel(
            name="Location",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("city", models.CharField(max_length=100)),
                ("region", models.CharField(blank=True, max_length=60)),
                ("label", models.CharField(max_length=170)),
                ("latitude", models.FloatField(null=True)),
                ("longitude", models.FloatField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("city", "region"), name="one_location")],
            },
        ),
        migrations.CreateModel(
            name="Nameplate",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("make", models.CharField(max_length=60)),
                ("model", models.CharField(max_length=100)),
                ("usual", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("make", "model"), name="one_nameplate")],
            },
        ),
        migrations.CreateModel(
            name="StockImport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lease_token", models.UUIDField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("lease_attempts", models.SmallIntegerField(default=0, editable=False)),
                ("file_name", models.CharField(max_length=255, verbose_name="File")),
                ("who", models.CharField(max_length=200, verbose_name="By")),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("receiving", "Receiving the file"),
                            ("fetching", "Fetching the feed"),
                            ("mapping", "Columns to check"),
                            ("planning", "Checking the rows"),
                            ("preview", "Ready to apply"),
                            ("held", "Held for confirmation"),
                            ("applying", "Applying"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        max_length=10,
                        verbose_name="Stage",
                    ),
                ),
                ("automatic", models.BooleanField(default=False)),
                ("replace", models.BooleanField(default=False)),
                ("overwrite_edits", models.BooleanField(default=False)),
                ("options", models.JSONField(default=dict)),
                ("header", models.JSONField(default=list)),
                ("private_columns", models.JSONField(default=list)),
                ("rows", models.IntegerField(default=0)),
                ("counts", models.JSONField(default=dict)),
                ("notes", models.JSONField(default=list)),
                ("message", models.TextField(blank=True)),
                ("done", models.IntegerField(default=0)),
                ("total", models.IntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="Started")),
                ("planned_at", models.DateTimeField(null=True)),
                ("applied_at", models.DateTimeField(null=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="search.source",
                        verbose_name="Source",
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
                "verbose_name_plural": "imports",
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("applied", models.BooleanField(default=False)),
                ("packed", models.BinaryField()),
                (
                    "stock_import",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="search.stockimport"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Vehicle",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("stock_id", models.CharField(max_length=100, unique=True, verbose_name="Stock id")),
                (
                    "status",
                    search.models.columns.CodeField(
                        choices=[
                            ("available", "Available"),
                            ("reserved", "Reserved"),
                            ("sold", "Sold"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="available",
                        verbose_name="Status",
                    ),
                ),
                ("vin", models.CharField(blank=True, max_length=30, verbose_name="VIN")),
                ("make", models.CharField(max_length=60, verbose_name="Make")),
                ("model", models.CharField(max_length=100, verbose_name="Model")),
                ("trim", models.CharField(blank=True, max_length=120, verbose_name="Trim")),
                (
                    "year",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1900),
                            django.core.validators.MaxValueValidator(2100),
                        ],
                        verbose_name="Year",
                    ),
                ),
                (
                    "price",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2000000000),
                        ],
                        verbose_name="Price",
                    ),
                ),
                (
                    "mileage",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5000000),
                        ],
                        verbose_name="Mileage",
                    ),
                ),
                (
                    "condition",
                    search.models.columns.CodeField(
                        blank=True,
                        choices=[("new", "New"), ("used", "Used"), ("certified", "Certified")],
                        null=True,
                        verbose_name="Condition",
                    ),
                ),
                (
                    "body",
                    search.models.columns.CodeField(
                        blank=True,
                        choices=[
                            ("sedan", "Sedan"),
                            ("hatchback", "Hatchback"),
                            ("suv", "SUV"),
                            ("wagon", "Wagon"),
                            ("coupe", "Coupe"),
                            ("convertible", "Convertible"),
                            ("minivan", "Minivan"),
                            ("van", "Van"),
                            ("pickup", "Pickup"),
                            ("truck", "Truck"),
                        ],
                        null=True,
                        verbose_name="Body",
                    ),
                ),
                (
                    "fuel",
                    search.models.columns.CodeField(
                        blank=True,
                        choices=[
                            ("petrol", "Petrol"),
                            ("diesel", "Diesel"),
                            ("hybrid", "Hybrid"),
                            ("plugin_hybrid", "Plug-in hybrid"),
                            ("electric", "Electric"),
                            ("cng", "CNG"),
                            ("lpg", "LPG"),
                            ("hydrogen", "Hydrogen"),
                        ],
                        null=True,
                        verbose_name="Fuel",
                    ),
                ),
                (
                    "transmission",
                    search.models.columns.CodeField(
                        blank=True,
                        choices=[("automatic", "Automatic"), ("manual", "Manual")],
                        null=True,
                        verbose_name="Transmission",
                    ),
                ),
                (
                    "drivetrain",
                    search.models.columns.CodeField(
                        blank=True,
                        choices=[("fwd", "FWD"), ("rwd", "RWD"), ("awd", "AWD"), ("4wd", "4WD")],
                        null=True,
                        verbose_name="Drivetrain",
                    ),
                ),
                (
                    "colour",
                    search.models.columns.CodeField(
                        blank=True,
                        choices=[
                            ("white", "White"),
                            ("black", "Black"),
                            ("grey", "Grey"),
                            ("silver", "Silver"),
                            ("blue", "Blue"),
                            ("red", "Red"),
                            ("green", "Green"),
                            ("brown", "Brown"),
                            ("beige", "Beige"),
                            ("orange", "Orange"),
                            ("yellow", "Yellow"),
                            ("gold", "Gold"),
                            ("purple", "Purple"),
                        ],
                        null=True,
                        verbose_name="Colour",
                    ),
                ),
                (
                    "seats",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Seats",
                    ),
                ),
                (
                    "doors",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8),
                        ],
                        verbose_name="Doors",
                    ),
                ),
                (
                    "payload",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200000),
                        ],
                        verbose_name="Payload",
                    ),
                ),
                (
                    "towing",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200000),
                        ],
                        verbose_name="Towing",
                    ),
                ),
                (
                    "gross_weight",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(300000),
                        ],
                        verbose_name="Gross weight",
                    ),
                ),
                (
                    "range",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3000),
                        ],
                        verbose_name="Electric range",
                    ),
                ),
                (
                    "economy",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(500),
                        ],
                        verbose_name="Fuel economy",
                    ),
                ),
                (
                    "power",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2500),
                        ],
                        verbose_name="Power",
                    ),
                ),
                (
                    "owners",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="Owners",
                    ),
                ),
                ("features", search.models.columns.FlagsField(blank=True, default=tuple, verbose_name="Features")),
                ("city", models.CharField(blank=True, max_length=100, verbose_name="City")),
                ("region", models.CharField(blank=True, max_length=60, verbose_name="Region")),
                ("latitude", models.FloatField(blank=True, null=True, verbose_name="Latitude")),
                ("longitude", models.FloatField(blank=True, null=True, verbose_name="Longitude")),
                ("description", models.TextField(blank=True, verbose_name="Description")),
                ("photos", models.JSONField(blank=True, default=list, verbose_name="Photos")),
                ("derived", models.JSONField(blank=True, default=list, editable=False)),
                ("is_sample", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("added_by", models.CharField(blank=True, editable=False, max_length=500)),
                ("locked", models.JSONField(blank=True, default=list, editable=False)),
                ("version", models.IntegerField(default=1, editable=False)),
                ("trim_words", models.TextField(default="", editable=False)),
                ("typical_price", models.IntegerField(editable=False, null=True)),
                ("model_rank", models.SmallIntegerField(default=0, editable=False)),
                ("score", models.SmallIntegerField(default=0, editable=False)),
                (
                    "location",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="search.location",
                    ),
                ),
                (
                    "nameplate",
                    models.ForeignKey(
                        editable=False, on_delete=django.db.models.deletion.PROTECT, to="search.nameplate"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="search.source",
                        verbose_name="Source",
                    ),
                ),
                ("tags", models.ManyToManyField(blank=True, to="search.tag", verbose_name="Tags")),
            ],
        ),
        migrations.CreateModel(
            name="VehicleChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.IntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.CharField(max_length=500)),
                ("changes", models.JSONField()),
                (
                    "vehicle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="history", to="search.vehicle"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Comparable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.SmallIntegerField()),
                ("price", models.IntegerField()),
                ("mileage", models.IntegerField(null=True)),
                ("premiums", models.JSONField(default=dict)),
                (
                    "nameplate",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="search.nameplate"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("nameplate", "year"), name="one_comparable")],
            },
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(
                condition=models.Q(("status", "available")),
                fields=[
                    "-score",
                    "id",
                    "price",
                    "nameplate",
                    "location",
                    "body",
                    "fuel",
                    "transmission",
                    "year",
                    "mileage",
                    "features",
                    "drivetrain",
                    "condition",
                    "colour",
                    "seats",
                    "doors",
                    "payload",
                    "towing",
                    "gross_weight",
                    "range",
                    "economy",
                    "power",
                    "owners",
                    "status",
                ],
                name="vehicle_by_score",
            ),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(
                condition=models.Q(("status", "available")),
                fields=[
                    "body",
                    "fuel",
                    "transmission",
                    "price",
                    "nameplate",
                    "location",
                    "year",
                    "mileage",
                    "features",
                    "score",
                    "id",
                    "drivetrain",
                    "condition",
                    "colour",
                    "seats",
                    "doors",
                    "payload",
                    "towing",
                    "gross_weight",
                    "range",
                    "economy",
                    "power",
                    "owners",
                    "status",
                ],
                name="vehicle_by_body",
            ),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(
                condition=models.Q(("status", "available")),
                fields=[
                    "nameplate",
                    "body",
                    "fuel",
                    "transmission",
                    "price",
                    "location",
                    "year",
                    "mileage",
                    "features",
                    "score",
                    "id",
                    "drivetrain",
                    "condition",
                    "colour",
                    "seats",
                    "doors",
                    "payload",
                    "towing",
                    "gross_weight",
                    "range",
                    "economy",
                    "power",
                    "owners",
                    "status",
                ],
                name="vehicle_by_model",
            ),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(
                condition=models.Q(("status", "available")),
                fields=[
                    "location",
                    "body",
                    "fuel",
                    "transmission",
                    "price",
                    "nameplate",
                    "year",
                    "mileage",
                    "features",
                    "score",
                    "id",
                    "drivetrain",
                    "condition",
                    "colour",
                    "seats",
                    "doors",
                    "payload",
                    "towing",
                    "gross_weight",
                    "range",
                    "economy",
                    "power",
                    "owners",
                    "status",
                ],
                name="vehicle_by_place",
            ),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(
                condition=models.Q(("status", "available")),
                fields=[
                    "price",
                    "nameplate",
                    "location",
                    "body",
                    "fuel",
                    "transmission",
                    "year",
                    "mileage",
                    "features",
                    "score",
                    "id",
                    "drivetrain",
                    "condition",
                    "colour",
                    "seats",
                    "doors",
                    "payload",
                    "towing",
                    "gross_weight",
                    "range",
                    "economy",
                    "power",
                    "owners",
                    "status",
                ],
                name="vehicle_by_price",
            ),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(
                condition=models.Q(
                    ("status", "reserved"), ("status", "sold"), ("status", "withdrawn"), _connector="OR"
                ),
                fields=["status"],
                name="vehicle_unavailable",
            ),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(condition=models.Q(("is_sample", True)), fields=["status"], name="vehicle_samples"),
        ),
        migrations.AddIndex(
            model_name="vehicle",
            index=models.Index(fields=["vin"], name="vehicle_by_vin"),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("price__range", (1, 2000000000))), name="vehicle_price_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("year__range", (1900, 2100))), name="vehicle_year_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("mileage__range", (0, 5000000))), name="vehicle_mileage_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("seats__range", (1, 100))), name="vehicle_seats_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("doors__range", (1, 8))), name="vehicle_doors_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("payload__range", (1, 200000))), name="vehicle_payload_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("towing__range", (1, 200000))), name="vehicle_towing_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("gross_weight__range", (1, 300000))), name="vehicle_gross_weight_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("range__range", (1, 3000))), name="vehicle_range_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("economy__range", (1, 500))), name="vehicle_economy_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("power__range", (1, 2500))), name="vehicle_power_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("owners__range", (0, 50))), name="vehicle_owners_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("stock_id", ""), _negated=True),
                    models.Q(("make", ""), _negated=True),
                    models.Q(("model", ""), _negated=True),
                ),
                name="vehicle_is_named",
            ),
        ),
        migrations.AddConstraint(
            model_name="vehicle",
            constraint=models.CheckConstraint(
                condition=models.Q(("latitude__range", (-90, 90)), ("longitude__range", (-180, 180))),
                name="vehicle_is_on_earth",
                violation_error_message="Latitude runs from -90 to 90, and longitude from -180 to 180.",
            ),
        ),
    ]
