#!/usr/bin/env python3
"""Records C++ programs, then times perfolio-cli beside samply, hotspot-perfparser and perf report on the same files."""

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
SMALL_RECORDINGS = 40

Command = list[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure_once(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{shlex.join(map(str, command))} failed with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(commands: dict[str, Command], repeats: int) -> dict[str, Cost]:
    """The median of each figure. The commands take turns, so that a drift of the machine's speed meets them all."""
    rounds = [[measure_once(command) for command in commands.values()] for _ in range(repeats)]
    return {name: Cost(*map(statistics.median, zip(*costs))) for name, costs in zip(commands, zip(*rounds))}


def show(title: str, costs: dict[str, Cost]) -> None:
    first = next(iter(costs.values()))
    print(f"\n{title}\n  {'':26}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'wall ÷ first':>14}{'MB ÷ first':>12}")
    for name, cost in costs.items():
        print(f"  {name:26}{cost.wall:8.2f}{cost.cpu:8.2f}{cost.megabytes:7.0f}"
              f"{cost.wall / first.wall:14.2f}{cost.megabytes / first.megabytes:12.2f}", flush=True)


def record(data: Path, options: list[str], command: Command, stdin: str = "") -> None:
    """Keeps a recording that is already there."""
    if not data.exists():
        partial = data.with_suffix(".partial")
        subprocess.run(["perf", "record", "-q", "-N", "-e", "cpu-clock", *options, "-o", partial, "--", *command],
                       input=stdin, text=True, cwd=data.parent, stdout=subprocess.DEVNULL, check=True)
        partial.rename(data)


def record_build(data: Path, options: list[str], units: float) -> None:
    (data.parent / "unit.cc").write_text(SOURCE)
    jobs = "".join(FLAGS[unit % len(FLAGS)] + "\n" for unit in range(max(1, round(units))))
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
        return f"{title}: {self.count_samples(data):,} samples, {data.stat().st_size / 1e6:.0f} MB"

    def table(self, *inputs: Path) -> Command:
        return [self.cli, "functions", "--format", "csv", *inputs]

    def compare(self, title: str, data: Path) -> None:
        ours: dict[str, Command] = {
            "table of functions": self.table(data),
            "flame graph": [self.cli, "export", "--view", "calls", "-o", self.scratch / "flame.svg", data],
            "saved study": [self.cli, "export", "-o", self.scratch / "study.perfolio", data],
        }
        peers: dict[str, Command] = {}
        if samply := shutil.which("samply"):
            peers["samply import"] = [samply, "import", "--save-only", "-o", self.scratch / "samply.json", data]
        if perfparser := find_perfparser():
            peers["hotspot-perfparser"] = [perfparser, "--input", data, "--output", os.devnull]
        peers["perf report"] = ["perf", "report", "--stdio", "-g", "none", "--no-inline", "-i", data]
        show(self.describe(title, data), measure(ours, self.repeats) | measure(peers, self.peer_repeats))

    def build(self, name: str, options: list[str], samples: int) -> Path:
        """A recording of as many units as should give that many samples."""
        data, one_unit = self.folder / f"{name}.data", self.folder / "small.data"
        if not data.exists():
            record_build(one_unit, FRAME_POINTERS, 1)
            per_unit = self.count_samples(one_unit) * int(options[-1]) / int(FRAME_POINTERS[-1])
            record_build(data, options, samples * self.scale / per_unit)
        return data

    def frame_pointers(self) -> None:
        self.compare("A C++ build, frame pointers", self.build("large", FRAME_POINTERS, FRAME_POINTER_SAMPLES))

    def dwarf(self) -> None:
        self.compare("A C++ build, DWARF stacks", self.build("dwarf", DWARF, DWARF_SAMPLES))

    def many(self) -> None:
        program = self.folder / "words"
        if not program.exists():
            program.with_suffix(".cc").write_text(SOURCE + MAIN)
            subprocess.run(["g++", "-O2", "-g", "words.cc", "-o", program], cwd=self.folder, check=True)
        files = [self.folder / f"words-{number:02}.data" for number in range(SMALL_RECORDINGS)]
        for data in files:
            record(data, ["-g"], [program])
        show(self.describe("Small recordings of one program; the first", files[0]),
             measure({"one": self.table(files[0]), f"all {len(files)}": self.table(*files)}, self.repeats))

    def script(self) -> None:
        text = self.folder / "script.txt"
        if not text.exists():
            data, partial = self.build("large", FRAME_POINTERS, FRAME_POINTER_SAMPLES), text.with_suffix(".partial")
            with partial.open("w") as output:
                subprocess.run(["perf", "script", "--hide-call-graph", "-i", data], stdout=output, check=True)
            partial.rename(text)
        costs = measure({"table of functions": self.table(text)}, self.repeats)
        megabytes = text.stat().st_size / 1e6
        show(f"perf script of the build, without stacks: {megabytes:.0f} MB,"
             f" {megabytes / costs['table of functions'].wall:.0f} MB/s", costs)

    def debug_info(self) -> None:
        data = self.folder / "program.data"
        if self.program is not None:
            record(data, ["-g"], [*shlex.split(self.program)])
        if data.exists():
            self.compare("A large program with debug information", data)
        else:
            print("\nName a large program with debug information with --program.")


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
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for case in arguments.case or CASES:
            CASES[case](Bench(arguments, folder, Path(scratch)))
    if not shutil.which("samply"):
        print("\nsamply was not found; conda-forge has it.")
    if not find_perfparser():
        print("\nhotspot-perfparser was not found; Debian has it in the package hotspot.")


if __name__ == "__main__":
    main()
