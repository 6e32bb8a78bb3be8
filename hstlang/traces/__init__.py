"""The trace set, and its readers."""

from hstlang.traces.text import read_text
from hstlang.traces.trace_set import Traces, merge

__all__ = ["Traces", "merge", "read_text"]
