#!/usr/bin/env python3
"""Records a parallel C++ build, then times perfolio-cli, perf report and hotspot-perfparser on the same files."""

import argparse
import glob
import json
import os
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
FLAGS = ["-O2", "-O1 -g", "-O0 -g", "-Os"]
FRAME_POINTERS = ["-g", "-F", "20000"]
DWARF = ["--call-graph", "dwarf", "-F", "2000"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(command: list[str], repeats: int) -> Cost:
    """The median of each figure."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} failed with status {process.returncode}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return Cost(*(statistics.median(figures) for figures in zip(*costs)))


def count_samples(cli: str, data: Path) -> int:
    table = subprocess.run([cli, "modules", "--format", "json", data], check=True, capture_output=True).stdout
    return int(json.loads(table)["runs"][0]["samples"])


def record(data: Path, options: list[str], units: int) -> None:
    (data.parent / "unit.cc").write_text(SOURCE)
    jobs = "".join(FLAGS[unit % len(FLAGS)] + "\n" for unit in range(units))
    build = ["xargs", "-L1", f"-P{os.cpu_count()}", "g++", "-c", "unit.cc", "-o", os.devnull]
    subprocess.run(["perf", "record", "-q", "-N", "-e", "cpu-clock", *options, "-o", data.name, "--", *build],
                   input=jobs, text=True, cwd=data.parent, check=True)


def record_samples(cli: str, data: Path, options: list[str], samples: int, per_unit: float) -> int:
    """Builds as many units as should give that many samples, and returns how many it gave."""
    if not data.exists():
        record(data, options, max(1, round(samples / per_unit)))
    return count_samples(cli, data)


def find_perfparser() -> str | None:
    installed = glob.glob("/usr/lib*/**/libexec/hotspot-perfparser") + glob.glob("/usr/libexec/hotspot-perfparser")
    return shutil.which("hotspot-perfparser") or next(iter(installed), None)


def compare(title: str, cli: str, data: Path, samples: int, peer_repeats: int) -> Cost:
    peers = {"perf report": ["perf", "report", "--stdio", "-g", "none", "--no-inline", "-i", str(data)]}
    if perfparser := find_perfparser():
        peers["hotspot-perfparser"] = [perfparser, "--input", str(data), "--output", os.devnull]
    ours = measure([cli, "functions", str(data)], 5)
    costs = {name: measure(command, peer_repeats) for name, command in peers.items() if peer_repeats > 0}

    print(f"\n{title}: {samples:,} samples, {data.stat().st_size / 1e6:.0f} MB")
    print(f"  {'':24}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'wall ÷ ours':>13}{'CPU ÷ ours':>12}")
    for name, cost in {"perfolio-cli functions": ours, **costs}.items():
        print(f"  {name:24}{cost.wall:8.2f}{cost.cpu:8.2f}{cost.megabytes:7.0f}"
              f"{cost.wall / ours.wall:13.1f}{cost.cpu / ours.cpu:12.1f}", flush=True)
    return ours


def run(cli: str, folder: Path, scale: float, peer_repeats: int) -> None:
    small, large, dwarf = (folder / f"{name}.data" for name in ("small", "large", "dwarf"))
    if not small.exists():
        record(small, FRAME_POINTERS, 1)
    n_small = count_samples(cli, small)
    n_large = record_samples(cli, large, FRAME_POINTERS, int(2e6 * scale), n_small)
    n_dwarf = record_samples(cli, dwarf, DWARF, int(46e3 * scale), n_small / 10)

    few = compare("One unit, frame pointers", cli, small, n_small, 0)
    many = compare("Frame pointers", cli, large, n_large, peer_repeats)
    compare("DWARF", cli, dwarf, n_dwarf, peer_repeats)
    print(f"\n{n_large / n_small:.1f} times the samples took {many.wall / few.wall:.1f} times the wall time"
          f" and {many.cpu / few.cpu:.1f} times the CPU time.")
    if not find_perfparser():
        print("hotspot-perfparser was not found; Debian has it in the package hotspot.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the perfolio-cli to time")
    parser.add_argument("--scale", type=float, default=1, help="of 2,000,000 and 46,000 samples")
    parser.add_argument("--peer-repeats", type=int, default=1, help="how often to run each peer")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the recordings for the next run")
    arguments = parser.parse_args()
    os.environ["DEBUGINFOD_URLS"] = ""
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        run(arguments.cli, folder, arguments.scale, arguments.peer_repeats)


if __name__ == "__main__":
    main()
