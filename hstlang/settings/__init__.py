"""Each method's name, inputs and settings. Nothing here imports anything heavy."""

from hstlang.settings.methods import (
    METHODS,
    BestEpisodes,
    Chokepoints,
    File,
    Merge,
    Method,
    OnTasks,
    Optimal,
    QLearning,
    RandomWalks,
    Sarm,
)

__all__ = [
    "METHODS",
    "BestEpisodes",
    "Chokepoints",
    "File",
    "Merge",
    "Method",
    "OnTasks",
    "Optimal",
    "QLearning",
    "RandomWalks",
    "Sarm",
]
