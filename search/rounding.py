from collections.abc import Callable


def to_figures(value: int, figures: int, direction: Callable[[float], int] = round) -> int:
    """The value to this many significant figures. `math.ceil` or `math.floor` rounds one way only."""
    step: int = 10 ** max(0, len(str(value)) - figures)
    return direction(value / step) * step
