"""Independent streams of randomness from one seed."""

import hashlib


def stream(seed: int, *names: str) -> int:
    """A 64-bit seed that depends on the spec's seed and these names alone."""
    text = "\0".join((str(seed), *names))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big")
