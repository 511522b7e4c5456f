import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant.site.settings")
application = get_wsgi_application()

if not settings.CELERY_BROKER_URL:
    # Its models can be imported only now that Django is set up.
    import_module("search.jobs.periodic").start_ticking()
