"""The product's settings, cut off from the developer's own data, model and broker."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("FORECOURT_", "OPENAI_")) or name in ("CELERY_BROKER_URL", "DATABASE_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ["FORECOURT_DATA_DIR"] = tempfile.mkdtemp(prefix="forecourt-test-")
atexit.register(shutil.rmtree, os.environ["FORECOURT_DATA_DIR"], ignore_errors=True)
if os.environ.get("TEST_DATABASE") == "postgresql":
    os.environ["DATABASE_URL"] = os.environ["TEST_POSTGRES_URL"]

from assistant.site.settings import *  # noqa: E402, F403
from assistant.site.settings import DATA_DIR, DATABASES  # noqa: E402

# SQLite gets a file, since threads can't share an in-memory database. Each run gets a database of its own.
DATABASES["default"]["TEST"] = {
    "NAME": f"test_forecourt_{os.getpid()}" if "DATABASE_URL" in os.environ else str(DATA_DIR / "test.sqlite3")
}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
