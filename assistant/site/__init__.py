import os

# Every process that may submit work needs the Celery app, but only where there is a broker to submit it to.
if os.environ.get("CELERY_BROKER_URL"):
    import assistant.site.celery  # noqa: F401
