#!/usr/bin/env python3
"""How each format's time and memory grow with ten times the input, and how soon its load stops when cancelled.

Usage: loads.py BENCH-LOAD PERFOLIO-CLI [FORMAT…]
"""
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

ROUNDS = 3
CANCELS = 10
FAN_OUT = 4

Writer = Callable[[int], Iterator[str] | Iterator[bytes]]


def name(i: int) -> str:
    return f"mesh::cell_{i * 2654435761 % 2**32:08x}::update_{i}"


def stack(i: int) -> list[int]:
    """The functions form a tree; this is the path from one of them up to the root."""
    path = [i]
    while path[-1] > 0:
        path.append((path[-1] - 1) // FAN_OUT)
    return path


def callees(i: int, n: int) -> range:
    return range(min(i * FAN_OUT + 1, n), min((i + 1) * FAN_OUT + 1, n))


def perf_report(n: int) -> Iterator[str]:
    yield f"# Samples: {n}  of event 'cpu-clock'\n# Overhead  Samples  Command  Shared Object  Symbol\n"
    for i in range(n):
        yield f"{100 / n:9.2f}%  {1:12}  solver   libpart{i % 40:02}.so   [.] {name(i)}\n"


def perf_graphs(n: int) -> Iterator[str]:
    yield f"# Samples: {n}  of event 'cpu-clock'\n# Overhead  Command  Shared Object  Symbol\n"
    for i in range(n):
        yield f"     0.01%  solver   solver   [.] {name(i)}\n            |\n            ---"
        yield "               ".join(name(f) + "\n" for f in stack(i)[:4]) + "\n"


def perf_diff(n: int) -> Iterator[str]:
    yield "# Event 'cpu-clock'\n#\n# Baseline  Delta Abs  Shared Object  Symbol\n"
    for i in range(n):
        yield f"     0.00%     +0.00%  solver         [.] {name(i)}\n"


def perf_script(n: int) -> Iterator[str]:
    for i in range(n):
        yield f"solver 4100 {100 + i / 1000:.6f}: 250000 cpu-clock:\n"
        yield "".join(f"\t{0x400000 + 16 * f:x} {name(f)}+0x4 (/opt/solver)\n" for f in stack(i)[:6]) + "\n"


def perf_data(n: int) -> Iterator[bytes]:
    def record(kind: int, body: bytes) -> bytes:
        return struct.pack("<IHH", kind, 2, 8 + len(body)) + body

    fields = 0x1 | 0x2 | 0x4 | 0x20 | 0x100  # address, thread, time, call chain and period
    yield b"PERFILE2" + struct.pack("<Q", 16)
    yield record(64, struct.pack("<IIQQQ", 1, 128, 0, 250000, fields).ljust(128, b"\0") + struct.pack("<Q", 1))
    yield record(1, struct.pack("<IIQQQ16s", 7, 7, 0x400000, 1 << 30, 0, b"/opt/solver"))
    for i in range(n):
        chain = [2**64 - 512] + [0x400000 + 16 * f for f in stack(i // 4)[:8]]
        yield record(9, struct.pack(f"<QII{3 + len(chain)}Q", chain[1], 7, 7, 1000 * i, 250000, len(chain), *chain))


def folded(n: int) -> Iterator[str]:
    for i in range(n):
        yield ";".join(name(f) for f in reversed(stack(i)[:4])) + f" {1 + i % 7}\n"


def callgrind(n: int) -> Iterator[str]:
    yield "# callgrind format\nevents: Ir\n"
    for i in range(n):
        yield f"fl=part{i % 40}.c\nfn={name(i)}\n{1 + i % 900} 10\n"
        yield "".join(f"cfi=part{f % 40}.c\ncfn={name(f)}\ncalls=1 1\n1 10\n" for f in callees(i, n))


def gprof(n: int) -> Iterator[str]:
    yield ("Flat profile:\n\nEach sample counts as 0.01 seconds.\n  %   cumulative   self              self     total\n"
           " time   seconds   seconds    calls   s/call   s/call  name\n")
    for i in range(n):
        yield f"  0.00 {(i + 1) / 100:9.2f}     0.01        4     0.00     0.00  {name(i)}\n"


def pprof(n: int) -> Iterator[bytes]:
    def varint(value: int) -> bytes:
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)

    def number(field: int, value: int) -> bytes:
        return varint(field << 3) + varint(value)

    def message(field: int, body: bytes) -> bytes:
        return varint(field << 3 | 2) + varint(len(body)) + body

    yield message(1, number(1, 1) + number(2, 2)) + b"".join(message(6, text) for text in (b"", b"cpu", b"nanoseconds"))
    for i in range(n):
        yield message(2, message(1, b"".join(varint(f + 1) for f in stack(i)[:4])) + number(2, 250000))
        yield message(4, number(1, i + 1) + message(4, number(1, i + 1)))
        yield message(5, number(1, i + 1) + number(2, i + 3)) + message(6, name(i).encode())


def speedscope(n: int) -> Iterator[str]:
    yield '{"$schema": "https://www.speedscope.app/file-format-schema.json", "shared": {"frames": ['
    yield ",".join(f'{{"name": "{name(i)}"}}' for i in range(n))
    yield ']}, "profiles": [{"type": "sampled", "name": "main", "unit": "milliseconds", "samples": ['
    yield ",".join(str(stack(i)[3::-1]) for i in range(n)) + f'], "weights": {[1] * n}}}]}}'


def cpuprofile(n: int) -> Iterator[str]:
    yield '{"nodes": ['
    yield ",".join(f'{{"id": {i + 1}, "callFrame": {{"functionName": "{name(i)}", "url": "", "lineNumber": 1}}, '
                   f'"children": {[f + 1 for f in callees(i, n)]}}}' for i in range(n))
    yield f'], "startTime": 0, "endTime": {n}, "samples": {list(range(1, n + 1))}, "timeDeltas": {[1] * n}}}'


def maqao_rows(n: int) -> Iterator[list[str]]:
    share = f"{100 / n:.6f}"
    yield ["Name", "Module", "Coverage run_0 (%)", "Time w.r.t. Wall Time run_0 (s)"]
    for i in range(n):
        yield [f"►{name(i)}+", "solver", share, share]
        yield [f"○Loop {i} - part{i % 40}.c:10-30 - solver", "", share, share]


def maqao_text(n: int) -> Iterator[str]:
    yield "OV - solver - Functions and Loops\n\n"
    for row in maqao_rows(n):
        yield "\t".join(row) + "\n"


def maqao_html(n: int) -> Iterator[str]:
    yield "<!DOCTYPE html>\n<html><head><title>OV - solver - Functions and Loops</title></head><body>\n"
    yield '<table id="_treed_table_1">\n'
    for i, row in enumerate(maqao_rows(n)):
        tag, place = ("td", f' id="_tr_1_{(i + 1) // 2}{"" if i % 2 else "_1"}"') if i > 0 else ("th", "")
        yield f"<tr{place}>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in row) + "</tr>\n"
    yield "</table></body></html>\n"


def table(n: int) -> Iterator[str]:
    yield "Function,Module,Time (s)\n"
    for i in range(n):
        yield f"{name(i)},libpart{i % 40}.so,{i % 97}.5\n"


# With the number of functions (for perf.data, of samples) in the larger input.
FORMATS: dict[str, tuple[Writer, int]] = {
    "perf-report": (perf_report, 1_000_000),
    "perf-graphs": (perf_graphs, 300_000),
    "perf-diff": (perf_diff, 500_000),
    "perf-script": (perf_script, 300_000),
    "perf-data": (perf_data, 1_000_000),
    "folded": (folded, 300_000),
    "callgrind": (callgrind, 300_000),
    "gprof": (gprof, 500_000),
    "pprof": (pprof, 300_000),
    "speedscope": (speedscope, 300_000),
    "cpuprofile": (cpuprofile, 300_000),
    "maqao-text": (maqao_text, 200_000),
    "maqao-html": (maqao_html, 100_000),
    "table": (table, 1_000_000),
    "perfolio": (perf_report, 1_000_000),
}


def write(path: Path, writer: Writer, n: int) -> None:
    # A child's peak memory starts at its parent's, so the input is made in a process of its own.
    if (child := os.fork()) == 0:
        with path.open("wb") as file:
            file.writelines(part.encode() if isinstance(part, str) else part for part in writer(n))
        os._exit(0)
    os.waitpid(child, 0)


def load(program: str, path: Path, cancels: int) -> list[float]:
    return [float(word) for word in subprocess.check_output([program, path, str(cancels)]).split()]


def main() -> None:
    program, cli, *wanted = sys.argv[1:]
    print(f"{'':12} {'MB':>5} {'seconds':>8} {'peak MB':>8} {'time ×':>7} {'memory ×':>9} {'cancel ms':>10} {'at':>5}")
    for kind in wanted or FORMATS:
        writer, n = FORMATS[kind]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / "small", Path(folder) / "large"]
            for i, size in enumerate((n // 10, n)):
                write(paths[i], writer, size)
                if kind == "perfolio":
                    subprocess.check_call([cli, "export", paths[i], "-o", paths[i].with_suffix(".perfolio")])
                    paths[i] = paths[i].with_suffix(".perfolio")
            small, large = (min(load(program, path, 0) for _ in range(ROUNDS)) for path in paths)
            _, _, cancel, part = load(program, paths[1], CANCELS)
            print(f"{kind:12} {paths[1].stat().st_size / 1e6:5.0f} {large[0]:8.2f} {large[1] / 1e6:8.0f} "
                  f"{large[0] / small[0]:7.1f} {large[1] / small[1]:9.1f} {cancel * 1e3:10.0f} {part:5.0%}", flush=True)


if __name__ == "__main__":
    main()
