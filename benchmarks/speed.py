#!/usr/bin/env python3
"""Times ufs beside llvm-mca, and prints each figure beside its goal. Run it on a quiet machine."""

import argparse
import itertools
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import llvm_mca
from kernel_loops import compile_kernels
from loop_sets import ROOT, SHARED, BenchmarkError, LoopSet, print_table, write_rows

# How many times faster than llvm-mca a batch is meant to be. Kernels stand in for blocks.
BATCH_GOALS = {"window": 200, "blocks": 70, "kernels": 70}


@dataclass(frozen=True)
class Effort:
    rounds: int  # of each batch; a single process is run ten times as often
    loops: int | None  # the most to take from a set
    thread_rows: int
    stream_rows: int


FULL = Effort(rounds=3, loops=None, thread_rows=50_000, stream_rows=1_000_000)
QUICK = Effort(rounds=1, loops=20, thread_rows=500, stream_rows=10_000)


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    threads: int = 1

    def run(self, stdin: str = "", stdout: int = subprocess.DEVNULL) -> str:
        """Returns the output if `stdout` is a pipe. A run that fails is no timing."""
        result = subprocess.run(
            self.words,
            input=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, "OMP_NUM_THREADS": str(self.threads)},
            check=False,
        )
        if result.returncode != 0:
            words = " ".join(map(str, self.words))
            raise BenchmarkError(f"{words} failed: {result.stderr.strip()[-500:]}")
        return result.stdout

    def seconds(self) -> float:
        """Without `subprocess`, whose own work would be a quarter of a short run."""
        words = [os.fspath(word) for word in self.words]
        environment = {**os.environ, "OMP_NUM_THREADS": str(self.threads)}
        quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(words[0], words, environment, file_actions=quiet), 0)
        taken = time.perf_counter() - start
        if status:
            self.run()  # for its message
            raise BenchmarkError(f"{' '.join(words)} failed")
        return taken


def median_seconds(commands: Sequence[Command], rounds: int) -> list[float]:
    """The commands take turns, so that a drift of the machine touches all alike."""
    samples = [[command.seconds() for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples)]


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} us"
    return f"{seconds * 1e3:.2f} ms" if seconds < 1 else f"{seconds:.2f} s"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def speedup_row(what: str, ours: float, theirs: float, goal: float) -> list[str]:
    ratio = theirs / ours
    figures = [duration(ours), duration(theirs), f"{ratio:.2f}x"]
    return [what, *figures, f">= {goal:g}x", verdict(ratio >= goal)]


def limit_row(what: str, value: float, limit: float, unit: str, digits: int = 1) -> list[str]:
    figure = f"{value:.{digits}f} {unit}"
    return [what, figure, "", "", f"<= {limit:g} {unit}", verdict(value <= limit)]


@dataclass
class Bench:
    """Each measurement yields rows of the table."""

    ufs: Path
    packaged: Path | None
    core: str
    effort: Effort
    folder: Path
    sets: dict[str, list[str]]  # loops in hex; the first set has the longest, the last the shortest

    def command(self, verb: str, *words: str | Path, threads: int = 1) -> Command:
        return Command([self.ufs, verb, "--uarch", self.core, *words], threads)

    def batch_file(self, loops: Sequence[str], rows: int) -> Path:
        path = self.folder / "batch.csv"
        repeated = itertools.islice(itertools.cycle(loops), rows)
        write_rows(path, ["hex"], ({"hex": loop} for loop in repeated))
        return path

    def mca_command(self, loops: Sequence[str]) -> Command:
        path = self.folder / "loops.s"
        path.write_text(llvm_mca.regions(llvm_mca.disassemble(loops)))
        return Command([*llvm_mca.command(self.core), path])

    def typical_loop(self) -> str:
        """The loop of median length in the first set."""
        loops = sorted(next(iter(self.sets.values())), key=len)
        return loops[len(loops) // 2]

    def single_commands(self) -> dict[str, Command]:
        path = self.folder / "loop.bin"
        path.write_bytes(bytes.fromhex(self.typical_loop()))
        sweep = self.command("sweep", path, "--range", "4:1000")
        return {"sim": self.command("sim", path), "sweep": sweep}

    def peak_megabytes(self, command: Command) -> float:
        """Through GNU time: the peak of a child of this process would count Python's pages."""
        program = shutil.which("time")
        if not program:
            raise BenchmarkError("GNU time is missing: install the Debian package time")
        path = self.folder / "peak"
        Command([program, "-f", "%M", "-o", path, *command.words], command.threads).run()
        return int(path.read_text()) * 1024 / 1e6

    def batches(self) -> Iterator[list[str]]:
        for name, loops in self.sets.items():
            count = len(loops)
            batch = self.command("sim", "--batch", self.batch_file(loops, count))
            ours, theirs = median_seconds([batch, self.mca_command(loops)], self.effort.rounds)
            what = f"batch of {count} {name} loops, per loop"
            yield speedup_row(what, ours / count, theirs / count, BATCH_GOALS[name])

    def processes(self) -> Iterator[list[str]]:
        ours = self.single_commands()
        commands = [*ours.values(), self.mca_command([self.typical_loop()])]
        commands += [Command([self.packaged, *ours["sim"].words[1:]])] if self.packaged else []
        # Each counts when it follows itself, as in a script, and not after another has emptied
        # the caches.
        twice = [command for command in commands for _ in range(2)]
        sim, sweep, theirs, *packaged = median_seconds(twice, 10 * self.effort.rounds)[1::2]
        yield speedup_row("one sim process", sim, theirs, 10)
        for seconds in packaged:
            yield speedup_row("  of the package", seconds, theirs, 10)
        yield speedup_row("one sweep process, 4 to 1,000 cycles", sweep, theirs, 1)

    def engine(self) -> Iterator[list[str]]:
        driver = self.ufs.parent / "benchmarks" / "engine_speed"
        for name, loops in self.sets.items():
            for latency, place in (("L1", "in L1"), ("1000", "at 1,000 cycles")):
                output = Command([driver, self.core, latency]).run(
                    "\n".join(loops), subprocess.PIPE
                )
                nanoseconds, error, far_off = map(float, output.split())
                yield limit_row(f"a simulated uop, {name} {place}", nanoseconds, 30, "ns")
                yield limit_row("  mean error against long runs", error, 0.3, "%", digits=2)
                yield limit_row("  loops that err by over 2 %", far_off, 1, "%")

    def replay(self) -> Iterator[list[str]]:
        program, path = self.folder / "search", self.folder / "search.rec"
        Command(["gcc", "-O2", "-g", ROOT / "benchmarks/programs/search.c", "-o", program]).run()
        budget = ["--budget=0.4"] if self.effort == QUICK else []
        Command([self.ufs, "record", *budget, "-o", path, "--", program]).run()
        # The recorded host's own core, if it has a model.
        known = subprocess.run([self.ufs, "uarch", "show"], capture_output=True, check=False)
        core = "native" if known.returncode == 0 else self.core
        driver = Command([self.ufs.parent / "benchmarks" / "replay_speed", path, core])
        runs = [driver.run(stdout=subprocess.PIPE).split() for _ in range(self.effort.rounds)]
        for column, what, goal in ((1, "a replay", 20), (2, "each further point", 60)):
            rate = statistics.median(float(run[column]) for run in runs)
            figures = [f"{rate:.1f} M", "", "", f">= {goal} M", verdict(rate >= goal)]
            yield [f"{what}, instructions a second", *figures]
        whole = statistics.median(float(run[3]) for run in runs)
        yield ["  with every window replayed", f"{whole:.1f} M", "", "", "", ""]
        sweep = Command([self.ufs, "sweep", path, "--uarch", core], threads=2)
        what = f"a sweep of {float(runs[0][0]):.1f} M recorded instructions, two threads"
        yield [what, duration(median_seconds([sweep], self.effort.rounds)[0]), "", "", "", ""]
        yield limit_row("peak memory of that sweep", self.peak_megabytes(sweep), 500, "MB")

    def threads(self) -> Iterator[list[str]]:
        rows = self.effort.thread_rows
        what = f"two threads against one, {rows:,} rows"
        if len(os.sched_getaffinity(0)) < 2:
            yield [what, "", "", "", "", "needs 2 CPUs"]
            return
        path = self.batch_file(list(self.sets.values())[-1], rows)
        commands = [self.command("sim", "--batch", path, threads=count) for count in (2, 1)]
        two, one = median_seconds(commands, self.effort.rounds)
        yield speedup_row(what, two, one, 1.9)

    def memory(self) -> Iterator[list[str]]:
        for verb, command in self.single_commands().items():
            yield limit_row(f"peak memory of one {verb}", self.peak_megabytes(command), 20, "MB")
        # Short loops, as it is the number of rows that is on trial.
        loops = sorted(list(self.sets.values())[-1], key=len)[:100]
        rows = self.effort.stream_rows
        many, few = (
            self.peak_megabytes(
                self.command("sim", "--batch", self.batch_file(loops, n), threads=2)
            )
            for n in (rows, rows // 10)
        )
        what = f"peak memory, {rows:,} rows against {rows // 10:,}"
        figures = [f"{many:.1f} MB", f"{few:.1f} MB", f"{many / few:.2f}x"]
        yield [what, *figures, "<= 1.1x", verdict(many <= 1.1 * few)]


PARTS: dict[str, Callable[[Bench], Iterator[list[str]]]] = {
    part.__name__: part
    for part in (
        Bench.batches,
        Bench.processes,
        Bench.engine,
        Bench.replay,
        Bench.threads,
        Bench.memory,
    )
}


def load_sets(core: str, effort: Effort, folder: Path) -> dict[str, list[str]]:
    paths = {kind: SHARED / "measured" / f"{kind}-{core}.csv" for kind in ("window", "blocks")}
    if all(path.exists() for path in paths.values()):
        return {
            kind: [row["hex"] for row in LoopSet(kind, path).rows()[: effort.loops]]
            for kind, path in paths.items()
        }
    print(f"{SHARED} has no measured loops for {core}, so benchmarks/kernels stands in.")
    # Repeated, so that a batch's time is not that of starting the process.
    return {"kernels": (compile_kernels(folder) * 200)[: effort.loops]}


def describe_host() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cpus = len(os.sched_getaffinity(0))
    return f"{name[1] if name else 'unknown processor'}, {cpus} CPUs, load {os.getloadavg()[0]:.1f}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"only these of: {' '.join(PARTS)}")
    add("--ufs", type=Path, default=os.environ.get("UFS", ROOT / "build/ufs"), help="the program")
    add("--packaged", type=Path, metavar="UFS", help="also time a process of this one")
    add("--uarch", default="zen3", metavar="NAME", help="the core to simulate (zen3)")
    add("--quick", action="store_true", help="only show that it runs: the figures mean little")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"no part '{part}'; the parts are: {' '.join(PARTS)}")
    return arguments


def run(arguments: argparse.Namespace, folder: Path) -> None:
    parts = arguments.parts or list(PARTS)
    if {"batches", "processes"} & set(parts):
        llvm_mca.require()
    effort = QUICK if arguments.quick else FULL
    sets = load_sets(arguments.uarch, effort, folder)
    bench = Bench(
        arguments.ufs.absolute(), arguments.packaged, arguments.uarch, effort, folder, sets
    )
    print(f"Simulating {bench.core} on {describe_host()}.")
    print(f"Times are medians, on one thread and against {llvm_mca.PROGRAM} unless the row says.")
    print(f"A single process runs a loop of {len(bench.typical_loop()) // 2} bytes.", flush=True)
    table = [["", "ufs", "against", "ratio", "goal", ""]]
    for part in parts:
        print(f"measuring {part}", file=sys.stderr)
        table += PARTS[part](bench)
    print_table(table)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            run(parse_arguments(), Path(scratch))
    except (BenchmarkError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"speed: {error}")
