"""What the commands share. Results go to standard output, and all else to standard error."""

import re
import sys
from collections.abc import Iterable
from typing import Annotated

from cyclopts import Parameter, validators

from hstlang.diagnostics import Diagnostic, fault, plural

DIFFERENT, BAD_INPUT = 1, 2

Pairs = Annotated[list[str] | None, Parameter(json_list=False)]
Seed = Annotated[int, Parameter(validator=validators.Number(gte=0))] | None
Overrides = Annotated[Pairs, Parameter(name="--set")]


def read_pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    """Reads `a=1`, and also `a=1,b=2`."""
    pairs = {}
    for text in texts or ():
        for pair in [text] if '"' in text else re.split(r",\s*(?=[^\W\d]\w*=)", text):
            name, _, value = pair.partition("=")
            if not (name.strip() and value.strip()):
                raise fault(
                    f"`{option} {pair}` gives no value", None, f"Write `{option} name=value`."
                )
            pairs[name.strip()] = value.strip()
    return pairs


def note_left_out(world: str, taken: int, left_out: int) -> None:
    if left_out:
        note(
            f"{world}: took {plural(taken, 'task')} and left out {left_out:,}; --task picks others"
        )


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        note(f"{diagnostic}\n")


def note(text: str) -> None:
    print(text, file=sys.stderr)
