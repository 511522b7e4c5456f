"""Importing these registers the stock's admin pages and its notices."""

from search.admin import imports, labels, notices, sources, vehicles

__all__ = ["imports", "labels", "notices", "sources", "vehicles"]
