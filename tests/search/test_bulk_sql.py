import pytest
from django.db import IntegrityError

from search.models import Vehicle
from search.stock.saving import add_vehicles

pytestmark = pytest.mark.django_db
CIVIC = {"stock_id": "A", "make": "Honda", "model": "Civic", "price": 9000}


@pytest.mark.parametrize("text", ["", "\\N", "a\tb\nc\r\n\\.\n", "C:\\new 'one' \"two\" 100% 🚗"])
def test_text_is_stored_as_it_came(text):
    add_vehicles([CIVIC | {"description": text, "photos": [text]}])
    assert Vehicle.objects.values_list("description", "photos", "mileage").get() == (text, [text], None)


def test_a_clash_is_djangos_own_error_and_stores_none_of_the_batch():
    with pytest.raises(IntegrityError):
        add_vehicles([CIVIC | {"stock_id": "B"}, CIVIC, CIVIC])
    assert not Vehicle.objects.exists()
