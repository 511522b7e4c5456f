from search.models.background import Leased, PeriodicRun
from search.models.history import VehicleChange
from search.models.installation import Installation
from search.models.labels import Need, Synonym, Tag
from search.models.sources import WAITING, WORKING, Batch, Outcome, Source, Stage, StockImport
from search.models.vehicle import ON_SALE, Comparable, Location, Nameplate, Status, Vehicle

__all__ = [
    "ON_SALE",
    "WAITING",
    "WORKING",
    "Batch",
    "Comparable",
    "Installation",
    "Leased",
    "Location",
    "Nameplate",
    "Need",
    "Outcome",
    "PeriodicRun",
    "Source",
    "Stage",
    "Status",
    "StockImport",
    "Synonym",
    "Tag",
    "Vehicle",
    "VehicleChange",
]
