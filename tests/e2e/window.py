"""The real window, driven with keys and read through AT-SPI, as a screen reader would."""
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

PATIENCE = 60.0


def until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.2)


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False).stdout.strip()


def name_of(node: Any) -> str:
    """GTK 4.22 gives a menu item no name of its own, only the label that it is labelled by."""
    if node.get_name() or node.get_role() != Atspi.Role.MENU_ITEM:
        return str(node.get_name() or "")
    return " ".join(Atspi.Text.get_text(relation.get_target(0), 0, -1) for relation in node.get_relation_set()
                    if relation.get_relation_type() == Atspi.RelationType.LABELLED_BY and relation.get_n_targets() > 0)


class Window:
    def __init__(self, *command: str) -> None:
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(command, stderr=self.errors)
        until(lambda: self.process.poll() is not None or self.has_focus(), "the window")

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        alive = self.process.poll() is None
        self.process.kill()
        self.process.wait()
        self.errors.seek(0)
        errors = self.errors.read()
        assert alive and "CRITICAL" not in errors and "Gtk-WARNING" not in errors, errors

    def has_focus(self) -> bool:
        return xdotool("getactivewindow", "getwindowpid") == str(self.process.pid)

    def nodes(self) -> Iterator[Any]:
        desktop = Atspi.get_desktop(0)
        pending = [desktop]
        while pending:
            node = pending.pop()
            node.clear_cache()
            yield node
            pending += filter(None, map(node.get_child_at_index, range(node.get_child_count())))

    def shows(self, text: str) -> bool:
        assert self.process.poll() is None, "the program ended"
        try:
            return any(text in name_of(node) for node in self.nodes())
        except GLib.Error:  # a widget went away during the walk
            return False

    def wait_for(self, text: str) -> None:
        until(lambda: self.shows(text), repr(text))

    def press(self, *keys: str) -> None:
        xdotool("key", *keys)

    def paste(self, text: str) -> None:
        subprocess.run(["xclip", "-selection", "clipboard"], input=text, text=True, check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.press("ctrl+v")
