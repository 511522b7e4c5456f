import threading

from assistant.reader import warm
from search.names import StockNames

_loading = threading.Lock()


def warm_reader(names: StockNames) -> None:
    """The vocabulary takes a second to load. Threads that need it together would otherwise each load their own."""
    with _loading:
        warm(names)
