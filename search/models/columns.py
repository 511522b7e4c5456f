"""Columns that hold names in Python and small integers in the database, so that the search indexes stay narrow."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from search.fields import FIELDS


class CodeField(models.Field[str | None, Any]):
    """One of `choices`, stored as its position."""

    empty_strings_allowed = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.codes = {name: code for code, (name, _label) in enumerate(self.choices or (), 1)}
        names: dict[int | None, str | None] = {None: None, **{code: name for name, code in self.codes.items()}}
        self.decode = names.__getitem__

    def get_internal_type(self) -> str:
        return "SmallIntegerField"

    def from_db_value(self, value: int | None, *_context: Any) -> str | None:
        return self.decode(value)

    def to_python(self, value: Any) -> Any:
        return value or None

    def get_prep_value(self, value: Any) -> int | None:
        if value and value not in self.codes:
            raise ValidationError(self.error_messages["invalid_choice"], params={"value": value})
        return self.codes[value] if value else None


class FlagsField(models.Field[Any, tuple[str, ...]]):
    """Any of a field's values, stored as one bit each."""

    empty_strings_allowed = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.decode = lru_cache(maxsize=4096)(self.from_db_value)

    @property
    def labels(self) -> Mapping[str, Any]:
        return FIELDS[self.name].values

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def from_db_value(self, value: int, *_context: Any) -> tuple[str, ...]:
        return tuple(name for bit, name in enumerate(self.labels) if value >> bit & 1)

    def to_python(self, value: Any) -> tuple[str, ...]:
        given = value.split("|") if isinstance(value, str) else value or ()
        return tuple(name for name in self.labels if name in given)

    def get_prep_value(self, value: Any) -> int:
        return sum(1 << bit for bit, name in enumerate(self.labels) if name in value)

    def value_to_string(self, obj: models.Model) -> str:
        return "|".join(self.value_from_object(obj))

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field:
        return forms.MultipleChoiceField(
            label=str(self.verbose_name).capitalize(),
            choices=self.labels.items(),
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
