"""Binds methods to their code, runs stages in order, and writes their outputs."""
