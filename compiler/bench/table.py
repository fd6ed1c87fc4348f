#!/usr/bin/env python3
"""Print the speed table of docs/performance.md: each kind of work beside its peer and its target.

    table.py [PART...]

Run it from the repository's root on an idle machine, with the packages in requirements.txt
and Debian's librecast-dev. It exits with 1 if a row misses what it must reach.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import BUILD, SHARED, TENFOLD, cold, edit_a_city, galaxy, median, run

PEERS = "topotoolbox,topotoolbox-lcat,fastscapelib,fastscapelib-boruvka,pyflwdir"
# The peers drain one map in so many, and their time is scaled to all.
PEER_STRIDE = 13
WORLDENGINE = """
import time
from worldengine.plates import world_gen
start = time.process_time()
world_gen("peer", 512, 384, 1, verbose=False)
print((time.process_time() - start) / (512 * 384) * 1e9)
"""
DRAINED = "The fastest peer only draining them"


@dataclass(frozen=True)
class Target:
    work: str
    beside: str
    must: float
    aim: float
    unit: str = "× its speed"

    @property
    def is_cost(self) -> bool:
        """Whether less is better."""
        return self.aim < self.must


TARGETS = {
    "drainage": Target("Drainage, a cell", "The fastest peer", 5, 10),
    "cold": Target("A cold build of 273 bodies", DRAINED, 1, 2),
    "unchanged": Target("That build with nothing changed", DRAINED, 20, 50),
    "edited": Target("That build after editing one city", DRAINED, 8, 20),
    "rolled": Target("273 bodies from recipes", "Imported ones", 5, 2, "× its time"),
    **{
        size: Target(f"A cold build of {size}", "A tenth of that", 12, 10, "× its time")
        for size in TENFOLD
    },
    "continent": Target("A 2048×1536 continent, a cell", "WorldEngine", 20, 100),
    "noise": Target("Four octaves of 3D noise", "simdnoise", 1.5, 2.5),
    "points": Target("A scattered point in the cave", "fidget's JIT", 3, 10),
    "occupancy": Target("The cave's occupancy at 256³", "fidget's JIT", 15, 40),
    "mesh": Target("The cave's mesh", "fidget's mesher", 15, 50),
    "strate": Target("Planning and proving a strate", "Recast's navmesh alone", 1, 4),
    "chunk": Target("A city chunk", "A frame", 100, 500, " a frame"),
    "open": Target("Opening a season and loading a body", "A frame", 1, 0.25, " frames"),
    "collision": Target("Collision round a spawn", "A frame", 1, 0.25, " frames"),
    "edit": Target("An edit, remeshed", "A frame", 1, 0.25, " frames"),
}


@dataclass(frozen=True)
class Row:
    key: str
    ours: float
    baseline: float
    unit: str
    peak_mb: float | None = None

    @property
    def ratio(self) -> float:
        is_cost = TARGETS[self.key].is_cost
        return self.ours / self.baseline if is_cost else self.baseline / self.ours

    def reaches(self, ratio: float) -> bool:
        return self.ratio <= ratio if TARGETS[self.key].is_cost else self.ratio >= ratio

    def __str__(self) -> str:
        target = TARGETS[self.key]
        reached = "aim" if self.reaches(target.aim) else "must"
        cells = [
            target.work,
            f"{digits(self.ours)} {self.unit}"
            + (f", {self.peak_mb:.0f} MB" if self.peak_mb else ""),
            f"{target.beside}: {digits(self.baseline)} {self.unit}",
            f"{digits(self.ratio)}{target.unit}",
            f"{target.must:g}, {target.aim:g}",
            reached if self.reaches(target.must) else "**neither**",
        ]
        return f"| {' | '.join(cells)} |"


def digits(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def bench(name: str, *arguments: str | Path) -> Iterator[Row]:
    """The rows that a benchmark reports. Its own tables go to standard error."""
    cargo = ["cargo", "bench", "--quiet", "--locked", "--package", "seasonc-bench", "--bench", name]
    words = [*cargo, "--features", "field-peers", "--", *arguments]
    environment = os.environ | {"PYTHON": sys.executable, "SEASONC_SHARED": str(SHARED)}
    for line in subprocess.check_output(words, env=environment, text=True).splitlines():
        match line.split("\t"):
            case ["ROW", key, ours, baseline, unit]:
                yield Row(key, float(ours), float(baseline), unit)
            case _:
                print(line, file=sys.stderr)


def drainage(_: Path) -> Iterator[Row]:
    os.environ.setdefault("PEERS", "topotoolbox,fastscapelib,pyflwdir")
    yield from bench("drainage", "mars", "512x24", "2048x4", "8192x1")


def peer_seconds(project: Path) -> float:
    """What the fastest peer would take to drain every map on one core."""
    maps = sorted(project.glob("content/bodies/*.f32"))
    costs: dict[str, list[float]] = {}
    for path in maps[::PEER_STRIDE]:
        script = [sys.executable, "-B", str(SHARED / "peers/drainage.py")]
        words = [str(path), "512", "256", "0", "--no-check", "--runs", "3", "--peers", PEERS]
        for name, peer in json.loads(subprocess.check_output(script + words))["peers"].items():
            if "cpu_ns_per_cell" in peer:
                costs.setdefault(name, []).append(peer["cpu_ns_per_cell"]["total"])
    return min(map(statistics.mean, costs.values())) * 512 * 256 * len(maps) / 1e9


def builds(folder: Path) -> Iterator[Row]:
    project = galaxy(folder)
    drained, imported = peer_seconds(project), cold(project)
    timings = {
        "cold": imported,
        "unchanged": median(project, BUILD, lambda: None, 7),
        "edited": median(project, BUILD, lambda: edit_a_city(project), 7),
    }
    for key, timing in timings.items():
        yield Row(key, timing.seconds, drained, "s", timing.peak_mb)

    for page in project.glob("content/bodies/*.md"):
        page.write_text(re.sub(r"heightmap: .*\n", "", page.read_text()))
    rolled = cold(project)
    yield Row("rolled", rolled.seconds, imported.seconds, "s", rolled.peak_mb)


def tenfold(folder: Path) -> Iterator[Row]:
    for size, both in TENFOLD.items():
        projects = [galaxy(folder, f"{options} --seed 3") for options in both]
        usual, large = map(cold, projects)
        yield Row(size, large.seconds, usual.seconds, "s", large.peak_mb)
        for project in projects:
            shutil.rmtree(project)


def continent(folder: Path) -> Iterator[Row]:
    # In a process of its own, since a child's peak memory counts what its parent held.
    peer_ns = float(subprocess.check_output([sys.executable, "-c", WORLDENGINE]))

    project, timings = galaxy(folder, "--bodies 0"), []
    (project / "content/bodies").mkdir(exist_ok=True)
    for preset in ["africa", "australia", "europe", "south-america"]:
        fields = f"planet_class: temperate\nrecipe: {preset}-like\nscale: continent"
        (project / "content/bodies/land.md").write_text(f"---\n{fields}\n---\n")
        timings.append(cold(project, options="--jobs 1"))
        print(preset, timings[-1], file=sys.stderr)
    slowest = max(timings)
    yield Row("continent", slowest.seconds / (2048 * 1536) * 1e9, peer_ns, "ns", slowest.peak_mb)


def strates(_: Path) -> Iterator[Row]:
    yield from bench("field")
    yield from bench("navmesh")


def client(folder: Path) -> Iterator[Row]:
    run(folder, "init")
    run(folder, BUILD)
    for name in ["client", "engines"]:
        yield from bench(name, folder / "seasons/season-7/plans.db")


def main() -> None:
    known: list[Callable[[Path], Iterator[Row]]] = [
        drainage,
        builds,
        tenfold,
        continent,
        strates,
        client,
    ]
    parts = {part.__name__: part for part in known}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(f"{__doc__}\nThe parts are {', '.join(parts)}.")
    subprocess.run(["cargo", "build", "--quiet", "--locked", "--release"], check=True)

    print("| Work | seasonc | Beside | Ratio | Must, aim | Reaches |\n|---|---|---|---|---|---|")
    is_met = True
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            for row in parts[name](Path(folder)):
                print(row, flush=True)
                is_met &= row.reaches(TARGETS[row.key].must)
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
