import io

from django.core.management import call_command

from search.models import Vehicle


def run_import(folder, content, *options, name="stock.csv"):
    """Runs the command on this text or these bytes, and returns what it printed."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    out = io.StringIO()
    call_command("import_stock", str(path), *options, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def exported(*options):
    out = io.StringIO()
    call_command("export_stock", *options, stdout=out)
    return out.getvalue()


def stock(*fields):
    return list(Vehicle.objects.order_by("id").values_list(*fields, flat=len(fields) == 1))


def civics(*numbers, price=15_000):
    rows = (f"A{number},Honda,Civic,2019,{price},{30_000 + number}\n" for number in numbers)
    return "Stock,Make,Model,Year,Price,Miles\n" + "".join(rows)
