import os
from importlib import import_module

# Every process that may submit work needs the Celery app, but only where there is a broker to submit it to.
if os.environ.get("CELERY_BROKER_URL"):
    import_module("assistant.site.celery")
