"""Subtasks, their ids and their saved form."""

from hstlang.hierarchy.records import ROOT, Detour, Exit, Hierarchy, Plan, Rule, Subtask

__all__ = ["ROOT", "Detour", "Exit", "Hierarchy", "Plan", "Rule", "Subtask"]
