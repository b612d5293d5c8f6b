#!/usr/bin/env python3
"""Records C++ programs, then times perfolio-cli beside samply, hotspot-perfparser and perf report on the same files.

Prints the rows of recordings in the table of docs/performance.md.
"""

import argparse
import glob
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SOURCE = """
#include <map>
#include <regex>
#include <sstream>
int count(const char *text) {
  std::map<std::string, int> seen;
  std::istringstream words(text);
  for (std::string word; words >> word;) seen[word] += std::regex_search(word, std::regex(text));
  return seen.size();
}
"""
MAIN = 'int main() { for (int i = 0; i < 5000; i++) count("some words [a-z]+ to look for"); }\n'
FLAGS = ["-O2", "-O1 -g", "-O0 -g", "-Os"]
FRAME_POINTERS = ["-g", "-F", "20000"]
DWARF = ["--call-graph", "dwarf", "-F", "2000"]
FRAME_POINTER_SAMPLES = 2_800_000
DWARF_SAMPLES = 40_000
SIZE_TOLERANCE = 0.04
MAX_ATTEMPTS = 5
SMALL_RECORDINGS = 40
PEERS = ["samply", "Hotspot", "perf report"]

Command = list[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f}), {self.megabytes:,.0f} MB"


def measure_once(command: Command, scratch: Path) -> Cost:
    shutil.rmtree(scratch)
    scratch.mkdir()
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{shlex.join(map(str, command))} failed with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(commands: dict[str, Command], repeats: int, scratch: Path, peers: dict[str, Command] | None = None,
            peer_repeats: int = 0) -> dict[str, Cost]:
    """The median of each figure. The commands take turns, and the peers' fewer turns are spread evenly among theirs, so
    that a drift of the machine's speed meets them all."""
    turns = [((turn + 0.5) / count, name, command)
             for group, count in ((commands, repeats), (peers or {}, peer_repeats))
             for turn in range(count) for name, command in group.items()]
    costs: dict[str, list[Cost]] = {}
    for _, name, command in sorted(turns, key=lambda turn: turn[0]):
        costs.setdefault(name, []).append(measure_once(command, scratch))
    return {name: Cost(*(statistics.median(figures) for figures in zip(*runs))) for name, runs in costs.items()}


def print_row(*cells: object) -> None:
    padding = [""] * (3 + len(PEERS) - len(cells))
    print("| " + " | ".join(map(str, [*cells, *padding])) + " |", flush=True)


def record(data: Path, options: list[str], command: Command, stdin: str = "") -> None:
    """Keeps a recording that is already there."""
    if not data.exists():
        partial = data.with_suffix(".partial")
        subprocess.run(["perf", "record", "-q", "-N", "-e", "cpu-clock", *options, "-o", partial, "--", *command],
                       input=stdin, text=True, cwd=data.parent, stdout=subprocess.DEVNULL, check=True)
        partial.rename(data)


def record_build(data: Path, options: list[str], units: int) -> None:
    (data.parent / "unit.cc").write_text(SOURCE)
    jobs = "".join(FLAGS[unit % len(FLAGS)] + "\n" for unit in range(units))
    record(data, options, ["xargs", "-L1", f"-P{os.cpu_count()}", "g++", "-c", "unit.cc", "-o", os.devnull], jobs)


def find_perfparser() -> str | None:
    installed = glob.glob("/usr/lib*/**/libexec/hotspot-perfparser") + glob.glob("/usr/libexec/hotspot-perfparser")
    return shutil.which("hotspot-perfparser") or next(iter(installed), None)


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path, scratch: Path) -> None:
        self.cli: str = arguments.cli
        self.scale: float = arguments.scale
        self.repeats: int = arguments.repeats
        self.peer_repeats: int = arguments.peer_repeats
        self.program: str | None = arguments.program
        self.folder = folder
        self.scratch = scratch

    def count_samples(self, data: Path) -> int:
        table = subprocess.run([self.cli, "threads", "--format", "json", data], check=True, capture_output=True).stdout
        return int(json.loads(table)["runs"][0]["samples"])

    def describe(self, title: str, data: Path) -> str:
        return f"{title}: {self.count_samples(data):,} samples, {data.stat().st_size / 1e6:.1f} MB"

    def table(self, *inputs: Path) -> Command:
        return [self.cli, "functions", "--format", "csv", *inputs]

    def compare(self, title: str, data: Path) -> None:
        ours: dict[str, Command] = {
            "table": self.table(data),
            # That folder is emptied before each run, so it holds no cache of symbols.
            "first": ["env", f"XDG_RUNTIME_DIR={self.scratch}", *self.table(data)],
            "its flame graph": [self.cli, "export", "--view", "calls", "-o", self.scratch / "flame.svg", data],
            "saving it": [self.cli, "export", "-o", self.scratch / "study.perfolio", data],
        }
        peers: dict[str, Command] = {}
        if samply := shutil.which("samply"):
            peers["samply"] = [samply, "import", "--save-only", "-o", self.scratch / "samply.json", data]
        if perfparser := find_perfparser():
            peers["Hotspot"] = [perfparser, "--input", data, "--output", os.devnull]
        peers["perf report"] = ["perf", "report", "--stdio", "-g", "none", "--no-inline", "-i", data]
        costs = measure(ours, self.repeats, self.scratch, peers, self.peer_repeats)
        theirs = {name: costs.pop(name) for name in peers}
        table, first = costs.pop("table"), costs.pop("first")
        fastest = min(theirs, key=lambda name: theirs[name].wall)
        print_row(self.describe(title, data), table,
                  f"{theirs[fastest].wall / table.wall:.1f} times the speed of {fastest}",
                  *(theirs.get(name, "") for name in PEERS))
        print_row("… the first time in a login", first,
                  f"{theirs[fastest].wall / first.wall:.1f} times the speed of {fastest}")
        for name, cost in costs.items():
            print_row(f"… {name}", cost, f"{cost.wall / table.wall:.2f} times the table's time")

    def build(self, name: str, options: list[str], samples: int) -> Path:
        """A recording of as many units as give that many samples."""
        data, trial = self.folder / f"{name}.data", self.folder / "trial.data"
        wanted, units = samples * self.scale, len(FLAGS)
        for attempt in range(0 if data.exists() else MAX_ATTEMPTS):
            trial.unlink(missing_ok=True)
            record_build(trial, options, units)
            part = self.count_samples(trial) / wanted
            if abs(part - 1) <= SIZE_TOLERANCE or round(units / part) == units or attempt == MAX_ATTEMPTS - 1:
                trial.rename(data)
                break
            units = max(1, round(units / part))
        return data

    def frame_pointers(self) -> None:
        self.compare("a C++ build, frame pointers", self.build("large", FRAME_POINTERS, FRAME_POINTER_SAMPLES))

    def dwarf(self) -> None:
        self.compare("a C++ build, DWARF stacks", self.build("dwarf", DWARF, DWARF_SAMPLES))

    def many(self) -> None:
        program = self.folder / "words"
        if not program.exists():
            program.with_suffix(".cc").write_text(SOURCE + MAIN)
            subprocess.run(["g++", "-O2", "-g", "words.cc", "-o", program], cwd=self.folder, check=True)
        files = [self.folder / f"words-{number:02}.data" for number in range(SMALL_RECORDINGS)]
        for data in files:
            record(data, ["-g"], [program])
        costs = measure({"one": self.table(files[0]), "all": self.table(*files)}, self.repeats, self.scratch)
        print_row(self.describe("a small program", files[0]), costs["one"])
        print_row(f"… {len(files)} such recordings", costs["all"],
                  f"{costs['all'].megabytes / costs['one'].megabytes:.1f} times the memory of one")

    def script(self) -> None:
        text = self.folder / "script.txt"
        if not text.exists():
            data, partial = self.build("large", FRAME_POINTERS, FRAME_POINTER_SAMPLES), text.with_suffix(".partial")
            with partial.open("w") as output:
                subprocess.run(["perf", "script", "--hide-call-graph", "-i", data], stdout=output, check=True)
            partial.rename(text)
        cost = measure({"table": self.table(text)}, self.repeats, self.scratch)["table"]
        megabytes = text.stat().st_size / 1e6
        print_row(f"`perf script` of the build, without stacks: {megabytes:.0f} MB", cost,
                  f"{megabytes / cost.wall:.0f} MB/s")

    def debug_info(self) -> None:
        data = self.folder / "program.data"
        if self.program is not None:
            record(data, ["-g"], [*shlex.split(self.program)])
        if data.exists():
            self.compare("a large program with debug information", data)
        else:
            print("Name a large program with debug information with --program.", file=sys.stderr)


CASES = {"frame-pointers": Bench.frame_pointers, "dwarf": Bench.dwarf, "many": Bench.many, "script": Bench.script,
         "debug-info": Bench.debug_info}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the perfolio-cli to time")
    parser.add_argument("--case", action="append", choices=CASES, help="run only this; may be repeated")
    parser.add_argument("--program", help="the command of a large program with debug information, to record")
    parser.add_argument("--scale", type=float, default=1,
                        help=f"of {FRAME_POINTER_SAMPLES:,} and {DWARF_SAMPLES:,} samples")
    parser.add_argument("--repeats", type=int, default=5, help="how often to run perfolio-cli")
    parser.add_argument("--peer-repeats", type=int, default=1, help="how often to run each peer")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the recordings for the next run")
    arguments = parser.parse_args()
    os.environ["DEBUGINFOD_URLS"] = ""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as recordings:
        folder = (arguments.keep or Path(recordings)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        print_row("input", "Perfolio", "ratio", *PEERS)
        print("|---" * (3 + len(PEERS)) + "|")
        for case in arguments.case or CASES:
            CASES[case](Bench(arguments, folder, Path(scratch)))
    if not shutil.which("samply"):
        print("samply was not found; conda-forge has it.", file=sys.stderr)
    if not find_perfparser():
        print("hotspot-perfparser was not found; Debian has it in the package hotspot.", file=sys.stderr)


if __name__ == "__main__":
    main()
