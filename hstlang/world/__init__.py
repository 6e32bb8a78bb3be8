"""Layouts and rules to transition tables, and exact answers from them."""
