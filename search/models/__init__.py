from search.models.background import Leased, PeriodicRun
from search.models.installation import Installation
from search.models.labels import Need, Synonym, Tag
from search.models.vehicle import Comparable, Location, Nameplate, Status, Vehicle

__all__ = [
    "Comparable",
    "Installation",
    "Leased",
    "Location",
    "Nameplate",
    "Need",
    "PeriodicRun",
    "Status",
    "Synonym",
    "Tag",
    "Vehicle",
]
