#!/usr/bin/env python3
"""Time and memory of `perfolio-cli functions` on flat perf reports of 100,000 and 1,000,000 rows.

Usage: large-report.py PERFOLIO-CLI
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 5


def write_report(path: Path, n_rows: int) -> None:
    weights = [1 + n_rows // (rank + 1) for rank in range(n_rows)]
    total = sum(weights)
    with path.open("w") as report:
        report.write(f"# Samples: {total}  of event 'cpu-clock'\n# Event count (approx.): {total * 250000}\n"
                     "# Overhead       Samples  Command  Shared Object      Symbol\n")
        for rank, weight in enumerate(weights):
            report.write(f"{100 * weight / total:9.2f}%  {weight:12}  server   libstage{rank % 40:02}.so      "
                         f"[.] engine::Stage{rank % 997}::step_{rank}\n")


def measure(cli: str, path: Path) -> tuple[float, int]:
    """CPU seconds and peak resident bytes."""
    with subprocess.Popen([cli, "functions", str(path)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{cli} failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for n_rows in (100_000, 1_000_000):
            path = Path(folder) / "report.txt"
            # A child's peak memory starts at its parent's, so the rows are made in a process of their own.
            if (writer := os.fork()) == 0:
                write_report(path, n_rows)
                os._exit(0)
            os.waitpid(writer, 0)
            size = path.stat().st_size
            seconds, memory = min(measure(sys.argv[1], path) for _ in range(ROUNDS))
            print(f"{n_rows:>9} rows, {size / 1e6:5.1f} MB: {seconds:.2f} s, "
                  f"{memory / 1e6:.0f} MB ({memory / size:.2f} times the file)")


if __name__ == "__main__":
    main()
