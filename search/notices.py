"""What needs a person's attention. The admin's front page shows each notice to those with its permission."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notice:
    level: Literal["error", "warning", "info"]
    text: str
    url: str = ""


Source = Callable[[], Iterable[Notice]]
_SOURCES: list[tuple[str, Source]] = []


def notice(permission: str) -> Callable[[Source], Source]:
    def add(source: Source) -> Source:
        _SOURCES.append((permission, source))
        return source

    return add


def notices_for(has_permission: Callable[[str], bool]) -> list[Notice]:
    found = [one for permission, source in _SOURCES if has_permission(permission) for one in source()]
    return sorted(found, key=lambda one: ("error", "warning", "info").index(one.level))
