#!/usr/bin/env python3
"""Times every command that simulates, on a small and a large input, through each interface.

The inputs are the system's own: two libraries, two loops of the larger, and runs of gzip and of
Python. Run it on a quiet machine.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from class_coverage import find_library
from library_survey import parse_rows
from libufs import RUN_QUESTIONS, Client, Library
from loop_sets import ROOT, BenchmarkError, print_table
from speed import Command, describe_host, duration

THREADS = 2
ENOUGH_SECONDS, MOST_ROUNDS = 0.5, 30
LOOP_COMMANDS = ["sim", "sweep", "paths", "explain", "advise", "report"]
RUN_COMMANDS = ["sim", "sweep", "loops", "explain", "advise", "arrays", "place", "report", "diff"]
DICTIONARY = (
    "d = {n * 7919: n for n in range(2_000_000)}; sum(d[n * 7919] for n in range(2_000_000))"
)


@dataclass(frozen=True)
class Task:
    """One command on one input."""

    words: list[str | Path]
    in_library: Callable[[], object] | None  # the same work, from opening the core and the file on


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(timing: Callable[[], float]) -> str:
    """Of as many rounds as make a steady figure."""
    samples: list[float] = []
    while sum(samples) < ENOUGH_SECONDS and len(samples) < MOST_ROUNDS:
        samples.append(timing())
    return duration(statistics.median(samples))


@dataclass(frozen=True)
class Bench:
    programs: dict[str, Path]  # by the name of their column
    libufs: Path
    core: str
    folder: Path

    def ask_loop(self, verb: str, binary: Path, address: str) -> None:
        with closing(Client(self.libufs, binary, self.core)) as client:
            if verb == "sim":
                client.simulate(address)
            else:
                client.sweep(address)

    def ask_binary(self, binary: Path) -> None:
        """The cycles of each loop: the library has no call that gives Lmax without its curve."""

        def simulate(index: int) -> None:
            with (
                suppress(BenchmarkError),
                client.made("loop", "loop_list_loop", loops, index) as loop,
                client.made("simulation", "simulate", client.model, loop, None),
            ):
                pass

        with (
            closing(Client(self.libufs, binary, self.core)) as client,
            client.made("loop_list", "binary_list_loops", client.binary, None, None) as loops,
            ThreadPoolExecutor(THREADS) as pool,
        ):
            list(pool.map(simulate, range(client.call("loop_list_count", loops))))

    def ask_run(self, question: str, path: Path) -> None:
        with (
            closing(Library(self.libufs, self.core)) as library,
            library.made("recording", "recording_open", str(path)) as recording,
            library.made("answer", f"recording_{question}", library.model, recording, None),
        ):
            pass

    def loop_task(self, verb: str, binary: Path, address: str) -> Task:
        ask = partial(self.ask_loop, verb, binary, address)
        return Task([verb, binary, "--loop", address], ask if verb in ("sim", "sweep") else None)

    def binary_task(self, verb: str, binary: Path) -> Task:
        files = [binary] * (2 if verb == "diff" else 1)
        return Task([verb, *files], partial(self.ask_binary, binary) if verb == "loops" else None)

    def run_task(self, verb: str, path: Path) -> Task:
        question = "simulate" if verb == "sim" else verb
        ask = partial(self.ask_run, question, path) if question in RUN_QUESTIONS else None
        files = [path] * (2 if verb == "diff" else 1)
        return Task([verb, *files], ask)

    def cells(self, task: Task) -> Iterator[str]:
        page = str(self.folder / "report.html")
        output = ["-o", page] if task.words[0] == "report" else []
        for program in self.programs.values():
            words: list[str | Path] = [program, *task.words, "--uarch", self.core, *output]
            command = Command(words, THREADS)
            yield median(command.seconds)
        yield median(partial(seconds, task.in_library)) if task.in_library else ""

    def row(self, what: str, tasks: list[Task]) -> list[str]:
        print(f"timing {what}", file=sys.stderr)
        return [what, *(cell for task in tasks for cell in self.cells(task))]

    def loop_rows(self) -> Iterator[list[str]]:
        binary = library("libavcodec")
        words: list[str | Path] = [self.programs["built"], "loops", binary, "--uarch", self.core]
        rows = parse_rows(Command([*words, "--format=csv"], THREADS).run(stdout=subprocess.PIPE))
        rows = sorted((it for it in rows if it["cycles"]), key=lambda it: int(it["instructions"]))
        chosen = [rows[len(rows) // 2], rows[len(rows) * 99 // 100]]
        sizes = " and ".join(row["instructions"] for row in chosen)
        print(f"The loops have {sizes} instructions, and lie in {binary.name}.")
        for verb in LOOP_COMMANDS:
            tasks = [self.loop_task(verb, binary, row["address"]) for row in chosen]
            yield self.row(f"{verb} LOOP", tasks)

    def binary_rows(self) -> Iterator[list[str]]:
        binaries = [library("libm"), library("libavcodec")]
        for verb in ("loops", "report", "diff"):
            yield self.row(f"{verb} LIBRARY", [self.binary_task(verb, it) for it in binaries])

    def run_rows(self) -> Iterator[list[str]]:
        runs: dict[Path, list[str | Path]] = {
            self.folder / "small.rec": ["gzip", "-c", library("libc")],
            self.folder / "large.rec": [sys.executable, "-c", DICTIONARY],
        }
        for path, words in runs.items():
            Command([self.programs["built"], "record", "-o", path, "--", *words]).run()
        for verb in RUN_COMMANDS:
            yield self.row(f"{verb} RECORDING", [self.run_task(verb, path) for path in runs])


PARTS = {"loops": Bench.loop_rows, "libraries": Bench.binary_rows, "recordings": Bench.run_rows}


def library(name: str) -> Path:
    path = find_library(name)
    if not path:
        raise BenchmarkError(f"{name} is not installed")
    return path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", action="append", choices=PARTS, help="only the commands on such inputs")
    add("--ufs", type=Path, default=os.environ.get("UFS", ROOT / "build/ufs"), help="the program")
    add("--packaged", type=Path, metavar="UFS", help="also time this one, as /usr/bin/ufs")
    add("--uarch", default="spr", metavar="NAME", help="the core to simulate (spr)")
    return parser.parse_args()


def run(arguments: argparse.Namespace, folder: Path) -> None:
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    ufs = arguments.ufs.absolute()
    programs = {"built": ufs} | ({"packaged": arguments.packaged} if arguments.packaged else {})
    bench = Bench(programs, ufs.parent / "libufs.so.0", arguments.uarch, folder)
    print(f"Simulating {bench.core} on {THREADS} threads of {describe_host()}.")
    columns = [*programs, "libufs"]
    table = [["", f"small: {columns[0]}", *columns[1:], f"large: {columns[0]}", *columns[1:]]]
    for part in arguments.only or PARTS:
        table += PARTS[part](bench)
    print_table(table)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            run(parse_arguments(), Path(scratch))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"commands: {error}")
