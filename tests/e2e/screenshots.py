#!/usr/bin/python3 -B
"""Usage: desktop screenshots.py PERFOLIO EXAMPLES-FOLDER OUTPUT-FOLDER"""
import subprocess
import sys
import time
from pathlib import Path

from window import Window, xdotool

# File name, example, keys, and a text that shows once the page is there.
SHOTS: list[tuple[str, str, list[str], str]] = [
    ("overview", "optimisation", [], "The largest change"),
    ("compare", "optimisation", ["alt+5"], "within noise"),
    ("source", "optimisation", ["alt+7", "F9"], "blur-before.c"),
    ("slide", "optimisation", ["F5", "Right", "Right", "Right"], "blur"),
    ("modules", "optimisation", ["alt+3"], "Treemap"),
    ("history", "history", ["alt+8"], "slower at"),
    ("scaling", "scaling", ["alt+6"], "fficiency"),
]
SETTLING_SECONDS = 2


def use_gnome_font() -> None:
    """`desktop` gives a fresh home, so this changes nobody's settings."""
    settings = Path.home() / ".config/gtk-4.0/settings.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text("[Settings]\ngtk-font-name=Cantarell 11\n")


def main() -> None:
    program, examples, output = map(Path, sys.argv[1:4])
    output.mkdir(exist_ok=True)
    use_gnome_font()
    for name, example, keys, text in SHOTS:
        with Window(str(program), str(examples / f"{example}.perfolio")) as window:
            frame = xdotool("getactivewindow")
            xdotool("windowsize", frame, "1600", "900", "windowmove", frame, "0", "0", "mousemove", "1900", "1060")
            window.wait_for("repeats")
            for key in keys:
                window.press(key)
                time.sleep(SETTLING_SECONDS)
            window.wait_for(text)
            # Slides have a window of their own.
            picture = f"x:{xdotool('getactivewindow')}"
            subprocess.run(["convert", picture, "-shave", "5x5", "-strip", output / f"{name}.png"], check=True)


if __name__ == "__main__":
    main()
