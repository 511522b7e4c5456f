"""Every setting comes from the environment. docs/settings.md lists them."""

from pathlib import Path

import django_stubs_ext
import environ

from assistant.site.secret_key import stored_secret_key

# Lets the admin's classes take type arguments at run time.
django_stubs_ext.monkeypatch()
env = environ.Env()

SITE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them at its root.
ASSETS_DIR = SITE_DIR if (SITE_DIR / "templates").is_dir() else SITE_DIR.parent.parent
DATA_DIR = Path(env.str("FORECOURT_DATA_DIR", "") or ".data").expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

FORECOURT_MARKET = env.str("FORECOURT_MARKET", "").lower()
FORECOURT_ROUTING = env.str("FORECOURT_ROUTING", "") or "auto"
FORECOURT_PRIVATE_ADDRESSES = env.bool("FORECOURT_PRIVATE_ADDRESSES", False)
OPENAI_MODEL = env.str("OPENAI_MODEL", "")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
OPENAI_REASONING_EFFORT = env.str("OPENAI_REASONING_EFFORT", "")
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")

DEBUG = env.bool("FORECOURT_DEBUG", False)
SECRET_KEY = env.str("FORECOURT_SECRET_KEY", "") or stored_secret_key(DATA_DIR / "secret_key")
ALLOWED_HOSTS = [*env.list("FORECOURT_HOSTS", default=[]), "localhost", "127.0.0.1", "[::1]"]

INSTALLED_APPS = [
    "search",
    "assistant",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "assistant.chat.security.CsrfMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "assistant.chat.security.content_security_policy",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "assistant.site.urls"
WSGI_APPLICATION = "assistant.site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "forecourt.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that starts as a reader cannot wait for the write lock, so each takes it at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA mmap_size=1073741824; PRAGMA temp_store=MEMORY;",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
TIME_ZONE = env.str("FORECOURT_TIME_ZONE", "") or "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Static files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "uploads"

EMAIL_URL = env.str("EMAIL_URL", "")
if EMAIL_URL:
    vars().update(env.email("EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("FORECOURT_FROM_EMAIL", "") or "forecourt@localhost"
EMAIL_TIMEOUT = 20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "assistant.logs.JsonFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": env.str("FORECOURT_LOG_LEVEL", "") or "WARNING"},
    "loggers": {"django": {"handlers": []}, "waitress.queue": {"level": "ERROR"}},
}
