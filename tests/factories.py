from itertools import count

from search.installation import names_changed
from search.models import Vehicle
from search.stock.saving import Arrivals

_numbers = count(1)


def add_vehicle(tags=(), **fields):
    usual = {
        "stock_id": f"T{next(_numbers):05}",
        "make": "Honda",
        "model": "Civic",
        "year": 2021,
        "price": 20_000,
        "mileage": 40_000,
        "body": "sedan",
        "fuel": "petrol",
        "city": "Austin",
        "region": "TX",
    }
    values = usual | fields
    Arrivals([values | {"tags": tags}]).store()
    names_changed()
    return Vehicle.objects.get(stock_id=values["stock_id"])
