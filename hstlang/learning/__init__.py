"""Walks and agents, which act in a world's tables."""
