#!/usr/bin/python3 -B
"""Usage: desktop test-window.py PERFOLIO

Opens one report, pastes another, compares and presents them, all by keyboard. GTK 4.8 lists hidden pages too, so each
step waits for a text that no earlier step could have shown.
"""
import sys
import tempfile
from pathlib import Path

from window import Window


def report(solve: int, load: int) -> str:
    rows = "".join(f"{100 * cost / (solve + load):9.2f}%  app      app            [.] {name}\n"
                   for name, cost in (("solve", solve), ("load", load)))
    return (f"# Samples: 4K of event 'cpu-clock'\n# Event count (approx.): {(solve + load) * 10**9}\n#\n"
            f"# Overhead  Command  Shared Object  Symbol\n# ........  .......  .............  ......\n#\n{rows}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        before = Path(folder, "before.txt")
        before.write_text(report(3, 1))
        with Window(sys.argv[1], str(before)) as window:
            window.wait_for("solve")
            window.press("alt+2")
            window.wait_for("75.00")  # the table, where the overview has 75.0
            window.press("shift+F10")
            window.wait_for("Exclude")
            window.press("Escape")
            window.paste(report(9, 1))
            window.wait_for("90")
            window.press("alt+5")
            window.wait_for("200")  # solve's own change, in percent
            window.press("F5")
            window.wait_for("1 / ")
            window.press("Right")
            window.wait_for("2 / ")


if __name__ == "__main__":
    main()
