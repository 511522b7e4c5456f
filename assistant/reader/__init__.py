"""The built-in reader: a shopper's words in, tool calls out. docs/reader.md describes its stages."""

from assistant.reader.contract import Context, Reading
from assistant.reader.quoted import figures_in
from assistant.reader.reading import read, warm

__all__ = ["Context", "Reading", "figures_in", "read", "warm"]
