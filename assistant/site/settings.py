"""Every setting comes from the environment. docs/settings.md lists them."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from assistant.site.mailers import mailers_at
from assistant.site.secret_key import stored_secret_key
from search.markets import MARKETS

# Lets the admin's classes take type arguments at run time.
django_stubs_ext.monkeypatch()
env = environ.Env()

SITE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them at its root.
ASSETS_DIR = SITE_DIR if (SITE_DIR / "templates").is_dir() else SITE_DIR.parent.parent
DATA_DIR = Path(env.str("FORECOURT_DATA_DIR", "") or ".data").expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

FORECOURT_MARKET = env.str("FORECOURT_MARKET", "").lower()
if FORECOURT_MARKET not in ("", *MARKETS):
    raise ImproperlyConfigured(f"FORECOURT_MARKET is {FORECOURT_MARKET!r}. Choose one of {', '.join(MARKETS)}.")
FORECOURT_ROUTING = env.str("FORECOURT_ROUTING", "") or "auto"
FORECOURT_PRIVATE_ADDRESSES = env.bool("FORECOURT_PRIVATE_ADDRESSES", False)
FORECOURT_ADDRESS_MESSAGES_A_DAY = env.int("FORECOURT_ADDRESS_MESSAGES_A_DAY", 2500)
OPENAI_MODEL = env.str("OPENAI_MODEL", "")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
OPENAI_REASONING_EFFORT = env.str("OPENAI_REASONING_EFFORT", "")
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")

DEBUG = env.bool("FORECOURT_DEBUG", False)
SECRET_KEY = env.str("FORECOURT_SECRET_KEY", "") or stored_secret_key(DATA_DIR / "secret_key")
FORECOURT_URL = env.str("FORECOURT_URL", "").rstrip("/")
PUBLIC_ADDRESS = urlsplit(FORECOURT_URL)
if FORECOURT_URL and not (PUBLIC_ADDRESS.scheme in ("http", "https") and PUBLIC_ADDRESS.hostname):
    raise ImproperlyConfigured(f"FORECOURT_URL is {FORECOURT_URL!r}. Write it like https://cars.example.com")
ALLOWED_HOSTS = [*filter(None, [PUBLIC_ADDRESS.hostname]), "localhost", "127.0.0.1", "[::1]"]
HTTPS = PUBLIC_ADDRESS.scheme == "https"
# The one address whose X-Forwarded-For and X-Forwarded-Proto the server believes.
FORECOURT_PROXY = env.str("FORECOURT_PROXY", "") or ("127.0.0.1" if HTTPS else "")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# HSTS stops at this host: the business's other subdomains, and the preload list, are not ours to commit.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    # Before ours, so that permissions exist when the ready-made groups are made.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "search",
    "assistant",
    "assistant.site.apps.AdminConfig",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "assistant.site.compression.CompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "assistant.chat.security.framed_csrf_secret",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "assistant.chat.security.content_security_policy",
    # For browsers too old for the policy's frame-ancestors, which otherwise takes precedence.
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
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

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By address, so that a stranger can't lock a named user out from everywhere.
AXES_LOCKOUT_PARAMETERS = ["ip_address"]
AXES_CLIENT_IP_CALLABLE = "assistant.chat.visitor.address_of"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Otherwise every try during a lock is stored, without end.
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
# The log names the address, which an operator needs to block or release it.
AXES_SENSITIVE_PARAMETERS = ["username"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
# No translation ships yet, and looking for one for each phrase is a noticeable part of a turn.
USE_I18N = False
TIME_ZONE = env.str("FORECOURT_TIME_ZONE", "") or "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Static files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "uploads"

MAILERS = mailers_at(env.str("EMAIL_URL", ""))
# Mail is optional. The admin says when an enquiry would need it.
SILENCED_SYSTEM_CHECKS += ["mail.W001"]
DEFAULT_FROM_EMAIL = env.str("FORECOURT_FROM_EMAIL", "") or "forecourt@localhost"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "assistant.logs.JsonFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": env.str("FORECOURT_LOG_LEVEL", "") or "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "NOTSET"}, "waitress.queue": {"level": "ERROR"}},
}
