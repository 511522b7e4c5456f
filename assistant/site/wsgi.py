import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

# Its models can be imported only once Django is set up.
lazy from search.jobs.periodic import start_ticking

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant.site.settings")
application = get_wsgi_application()

if not settings.CELERY_BROKER_URL:
    start_ticking()
