from itertools import count

from search.models import Tag, Vehicle
from search.stock.saving import save_vehicles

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
    vehicle = Vehicle(**usual | fields)
    save_vehicles([vehicle])
    vehicle.tags.set(Tag.objects.filter(slug__in=tags))
    return vehicle
