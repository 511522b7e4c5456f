"""The geometry of the dashboard's charts. Templates draw it as SVG, so every label is escaped like other text."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any

from django.utils.dateformat import format as format_date

WIDTH, HEIGHT = 480, 220
LEFT, RIGHT, TOP, BOTTOM = 54, 470, 10, 194
GRID_LINES = 4
MOST_DATES = 6
WIDEST_COLUMN = 28
Series = Mapping[date, float | None]


def columns(series: Series, words: Callable[[float], str], limit: int | None = None) -> dict[str, Any]:
    """One column a day. A limit is drawn where that would not flatten the columns."""
    highest = max((value or 0 for value in series.values()), default=0)
    limit = limit if limit and limit <= 10 * highest else None
    top = _round_top(max(highest, limit or 0))
    width = min(WIDEST_COLUMN, (RIGHT - LEFT) / len(series) * 0.72)
    marks = [
        {"x": x - width / 2, "y": _y(value, top), "height": BOTTOM - _y(value, top), "title": _title(day, words(value))}
        for x, (day, value) in zip(_xs(len(series)), series.items(), strict=True)
        if value
    ]
    return _frame(list(series), top, words) | {
        "columns": marks,
        "column_width": width,
        "limit": limit and _y(limit, top),
    }


def lines(*each: Series, words: Callable[[float], str]) -> dict[str, Any]:
    """A day with no figure leaves a gap in its line."""
    top = _round_top(max((value or 0 for series in each for value in series.values()), default=0))
    drawn = []
    for series in each:
        path, dots, pen = "", [], "M"
        for x, (day, value) in zip(_xs(len(series)), series.items(), strict=True):
            if value is not None:
                path += f"{pen}{x:.1f} {_y(value, top):.1f}"
                dots.append({"x": x, "y": _y(value, top), "title": _title(day, words(value))})
            pen = "M" if value is None else "L"
        drawn.append({"path": path, "dots": dots})
    return _frame(list(each[0]), top, words) | {"lines": drawn, "dot_radius": 3 if len(each[0]) <= 31 else 1.5}


def bars(counts: Sequence[tuple[str, int]]) -> list[dict[str, Any]]:
    """Each count with its share of the largest."""
    largest = max((count for _label, count in counts), default=0) or 1
    return [{"label": label, "count": count, "share": 100 * count / largest} for label, count in counts]


def _round_top(highest: float) -> float:
    """The top of an axis whose grid lines fall on whole, round figures."""
    least = max(1, highest / GRID_LINES)
    unit = 10 ** math.floor(math.log10(least))
    steps = (step * unit for step in (1, 2, 2.5, 5, 10))
    return float(GRID_LINES * next(step for step in steps if step >= least and step == int(step)))


def _xs(count: int) -> list[float]:
    return [LEFT + (RIGHT - LEFT) * (index + 0.5) / count for index in range(count)]


def _y(value: float, top: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * value / top


def _title(day: date, figure: str) -> str:
    return f"{format_date(day, 'j M')}: {figure}"


def _frame(days: list[date], top: float, words: Callable[[float], str]) -> dict[str, Any]:
    levels = [top * index / GRID_LINES for index in range(GRID_LINES + 1)]
    every = math.ceil(len(days) / MOST_DATES)
    dated = list(zip(_xs(len(days)), days, strict=True))[every // 2 :: every]
    return {
        "box": f"0 0 {WIDTH} {HEIGHT}",
        "left": LEFT,
        "right": RIGHT,
        "grid": [{"y": _y(level, top), "label": words(level)} for level in levels],
        "dates": [{"x": x, "y": HEIGHT - 6, "label": format_date(day, "j M")} for x, day in dated],
    }
