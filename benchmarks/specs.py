"""Wall time and peak memory of each shipped spec, through the command line.

Cold starts with no compiled kernel, as a first run does. Warm is the best of the next three.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(arguments: list[str], kernels: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "hstlang", *arguments],
        env={**os.environ, "NUMBA_CACHE_DIR": kernels},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"hst {' '.join(arguments)} failed")
    return time.perf_counter() - began, usage.ru_maxrss * MAXRSS_UNIT / 1e6


def main() -> None:
    compileall.compile_dir(ROOT / "hstlang", quiet=1)
    runs = [["run", path.name] for path in sorted((ROOT / "specs").glob("*.hst"))]
    runs[runs.index(["run", "toy_text.hst"])][0] = "solve"
    runs.append(["run", "keys_chain.hst", "--set", "minsup=0.3"])
    print("| Command | Cold | Warm |\n|---|---|---|")
    for command, name, *options in runs:
        with tempfile.TemporaryDirectory() as scratch:
            arguments = [command, str(ROOT / "specs" / name), *options]
            arguments += ["--out", f"{scratch}/out"] * (command == "run")
            cold, *warm = (measure(arguments, f"{scratch}/kernels") for _ in range(4))
        figures = " | ".join("{:.2f} s, {:.0f} MB".format(*pair) for pair in (cold, min(warm)))
        print(f"| `hst {' '.join([command, name, *options])}` | {figures} |")


if __name__ == "__main__":
    main()
