"""Find task hierarchies in reinforcement learning, from `.hst` specs."""

from hstlang.api import check, diff, load, run, solve
from hstlang.diagnostics import HstError

__all__ = ["HstError", "check", "diff", "load", "run", "solve"]
