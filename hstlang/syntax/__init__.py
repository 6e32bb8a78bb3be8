"""Text to a typed tree with spans."""

from hstlang.syntax.parser import parse, parse_expression

__all__ = ["parse", "parse_expression"]
