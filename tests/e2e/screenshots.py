#!/usr/bin/python3 -B
"""Usage: desktop screenshots.py PERFOLIO EXAMPLES-FOLDER OUTPUT-FOLDER"""
import subprocess
import sys
import time
from pathlib import Path

from window import Window, xdotool

# File name, example, keys, and a text that shows once the page is there.
SHOTS = [
    ("compare", "optimisation", ["alt+5"], "within noise"),
    ("functions", "optimisation", ["alt+2", "Down", "Up"], "blur-before.c"),
    ("calls", "optimisation", ["alt+4"], "main"),
    ("scaling", "scaling", ["alt+6"], "fficiency"),
]
SETTLING_SECONDS = 2


def main() -> None:
    program, examples, output = map(Path, sys.argv[1:4])
    output.mkdir(exist_ok=True)
    for name, example, keys, text in SHOTS:
        with Window(str(program), str(examples / f"{example}.perfolio")) as window:
            frame = xdotool("getactivewindow")
            xdotool("windowsize", frame, "1600", "900", "windowmove", frame, "0", "0", "mousemove", "1900", "1060")
            window.wait_for("draw_fractal")
            for key in keys:
                window.press(key)
                time.sleep(SETTLING_SECONDS)
            window.wait_for(text)
            subprocess.run(["convert", f"x:{frame}", "-shave", "5x5", "-strip", output / f"{name}.png"], check=True)


if __name__ == "__main__":
    main()
