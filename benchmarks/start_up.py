"""How long the quick commands take, beside importing NumPy. Each is the best of 15 runs."""

import compileall
import shlex
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAVED = "specs/hierarchies/keys_chain/plan.dot specs/hierarchies/keys_branches/plan.dot"
COMMANDS = (
    "python -c 'import numpy'",
    "hst --help",
    "hst fmt --check specs/keys_chain.hst",
    f"hst diff {SAVED}",
    "hst check specs/keys_chain.hst",
)


def seconds(command: str) -> float:
    program, *arguments = shlex.split(command)
    began = time.perf_counter()
    run = [Path(sys.executable).with_name(program), *arguments]
    if subprocess.run(run, cwd=ROOT, capture_output=True).returncode > 1:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - began


def main() -> None:
    compileall.compile_dir(ROOT / "hstlang", quiet=1)
    rounds = [list(map(seconds, COMMANDS)) for _ in range(15)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print("| Command | Time | Over NumPy's |\n|---|---|---|")
    for command, taken in zip(COMMANDS, best, strict=True):
        shown = command.replace(SAVED, "A.dot B.dot")
        print(f"| `{shown}` | {taken * 1000:.0f} ms | {taken / best[0]:.1f} |")


if __name__ == "__main__":
    main()
