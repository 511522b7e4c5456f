from datetime import timedelta

from assistant.review.privacy import purge
from search.jobs.periodic import every


@every(timedelta(hours=1))
def purge_conversations() -> None:
    purge()
