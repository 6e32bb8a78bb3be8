"""Traces to a hierarchy. A miner sees traces and the layout, never a world's rules."""
