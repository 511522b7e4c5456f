import gc
import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError, ProgrammingError


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"Forecourt {version('forecourt')}")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant.site.settings")
    # At Python's default, collecting takes a tenth of a large import and causes pauses in a turn.
    gc.set_threshold(50_000)
    try:
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except (OperationalError, ProgrammingError) as error:
        if "--traceback" in sys.argv:
            raise
        advice = "Set FORECOURT_DATA_DIR or DATABASE_URL as for the site, or run `forecourt migrate` for a new one."
        sys.exit(f"Can't use the database: {str(error).splitlines()[0]}\n{advice}")
