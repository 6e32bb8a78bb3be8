"""Hierarchies to text: DOT, SVG and tables."""
