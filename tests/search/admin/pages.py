from django import forms


def as_posted(form, **changes):
    """What a browser would send for a form as it was drawn."""
    data = {}
    for field in form:
        value = field.value()
        if isinstance(field.field, forms.BooleanField):
            value = "on" if value else None
        if value is not None:
            data[field.html_name] = value
    return {name: value for name, value in (data | changes).items() if value is not None}


def opened(client, address, **changes):
    return as_posted(client.get(address).context["adminform"].form, **changes)
