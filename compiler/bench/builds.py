#!/usr/bin/env python3
"""Time whole commands beside their peers, and print the rows of docs/performance.md.

    builds.py [usual] [rolled] [tenfold] [continent]

Needs target/release/seasonc, the packages in requirements.txt, and the folder of test
projects and peers that SEASONC_SHARED names. Times are wall-clock medians, so the
machine must be idle.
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
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SEASONC = Path(os.environ.get("SEASONC", "target/release/seasonc")).resolve()
SHARED = Path(os.environ.get("SEASONC_SHARED", "../shared")).resolve()
PEERS = "topotoolbox,topotoolbox-lcat,fastscapelib,fastscapelib-boruvka,pyflwdir"
BUILD = "build season-7"
# The peers drain one map in so many, and their time is scaled to all.
PEER_STRIDE = 13


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run(project: Path, command: str) -> Timing:
    start = time.perf_counter()
    words = [str(SEASONC), "-C", str(project), *command.split()]
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"seasonc {command} failed in {project}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Timing(time.perf_counter() - start, cpu_seconds, usage.ru_maxrss / 1024)


def median(project: Path, command: str, before: Callable[[], object], runs: int) -> Timing:
    timings = []
    for _ in range(runs):
        before()
        timings.append(run(project, command))
    return sorted(timings)[runs // 2]


def cold(project: Path, runs: int = 3, options: str = "") -> Timing:
    def forget() -> None:
        shutil.rmtree(project / ".seasonc", ignore_errors=True)
        for database in [*project.glob("systems.db*"), *project.glob("seasons/*/*.db")]:
            database.unlink()
        os.sync()

    return median(project, f"{BUILD} {options}", forget, runs)


def galaxy(folder: Path, options: str = "") -> Path:
    project = Path(tempfile.mkdtemp(dir=folder))
    script = SHARED / "projects/galaxy.py"
    subprocess.run([sys.executable, "-B", script, project, *options.split()], check=True)
    return project


def row(work: str, timing: Timing, beside: str = "") -> None:
    times = f"{timing.seconds:.3f} | {timing.cpu_seconds:.2f} | {timing.peak_mb:.0f}"
    print(f"| {work} | {times} | {beside} |", flush=True)


def peer_seconds(project: Path) -> tuple[str, float]:
    """The fastest peer, and what it would take to drain every map on one core."""
    maps = sorted(project.glob("content/bodies/*.f32"))
    costs: dict[str, list[float]] = {}
    for path in maps[::PEER_STRIDE]:
        script = [sys.executable, "-B", str(SHARED / "peers/drainage.py")]
        words = [str(path), "512", "256", "0", "--no-check", "--runs", "3", "--peers", PEERS]
        report = json.loads(subprocess.check_output(script + words))
        for name, peer in report["peers"].items():
            if "cpu_ns_per_cell" in peer:
                costs.setdefault(name, []).append(peer["cpu_ns_per_cell"]["total"])
    name = min(costs, key=lambda name: statistics.mean(costs[name]))
    return name, statistics.mean(costs[name]) * 512 * 256 * len(maps) / 1e9


def usual(folder: Path) -> None:
    project = galaxy(folder)
    peer, drained = peer_seconds(project)
    print(f"| {peer} only draining the 273 maps | {drained:.3f} | {drained:.2f} | | |")

    def beside_peer(work: str, timing: Timing) -> Timing:
        row(work, timing, f"{drained / timing.seconds:.1f}× the peer's speed")
        return timing

    def edit_a_city() -> None:
        def grown(found: re.Match[str]) -> str:
            return f",{int(found[1]) + 1},"

        sheet = project / "content/cities.csv"
        sheet.write_text(re.sub(r",(\d+),", grown, sheet.read_text(), count=1))

    beside_peer("273 bodies, cold", cold(project))
    idle = beside_peer("Nothing changed", median(project, BUILD, os.sync, 7))
    beside_peer("One city edited", median(project, BUILD, edit_a_city, 7))
    row("`approve`", run(project, "approve season-7"))
    edit_a_city()
    run(project, BUILD)
    diff = median(project, "diff season-7", os.sync, 7)
    row("`diff` of one city", diff, f"{diff.seconds / idle.seconds:.2f}× the time of no change")
    body = min(project.glob("content/bodies/*.md")).stem.lower()
    for command in ["verify season-7", f"explain season-7 body/{body}", "fix"]:
        row(f"`{command.split()[0]}`", median(project, command, os.sync, 3))
    row("`export --body`", run(project, f"export season-7 --body {body} --out out"))


def rolled(folder: Path) -> None:
    project = galaxy(folder, "--seed 2")
    imported = cold(project)
    for page in project.glob("content/bodies/*.md"):
        page.write_text(re.sub(r"heightmap: .*\n", "", page.read_text()))
    timing = cold(project)
    ratio = timing.seconds / imported.seconds
    row("273 bodies from recipes, cold", timing, f"{ratio:.1f}× the time of imported ones")


def tenfold(folder: Path) -> None:
    pairs = [
        ("2,730 bodies", "--bodies 273", "--bodies 2730", 10),
        ("One body of 8192×4096", "--bodies 1 --width 2590", "--bodies 1 --width 8192", 10),
        ("5,000 cities on a body", "--bodies 1 --cities 500", "--bodies 1 --cities 5000", 10),
        ("100 strates", "--bodies 1 --strates 10", "--bodies 1 --strates 100", 10),
    ]
    for work, smaller, larger, factor in pairs:
        projects = [galaxy(folder, f"{options} --seed 3") for options in (smaller, larger)]
        before, timing = cold(projects[0]), cold(projects[1], runs=1)
        ratio = timing.seconds / before.seconds
        row(f"{work}, cold", timing, f"{ratio:.1f}× the time of 1/{factor} of that")
        for project in projects:
            shutil.rmtree(project)


def continent(folder: Path) -> None:
    from worldengine.plates import world_gen  # type: ignore[import-untyped, import-not-found, unused-ignore]

    start = time.process_time()
    world_gen("peer", 512, 384, 1, verbose=False)
    peer_us = (time.process_time() - start) / (512 * 384) * 1e6
    print(f"| WorldEngine, for each cell of 512×384 | | | | {peer_us:.0f} µs |")

    project = galaxy(folder, "--bodies 0")
    (project / "content/bodies").mkdir(exist_ok=True)
    for preset in ["africa", "australia", "europe", "south-america"]:
        fields = f"planet_class: temperate\nrecipe: {preset}-like\nscale: continent"
        (project / "content/bodies/land.md").write_text(f"---\n{fields}\n---\n")
        timing = cold(project, options="--jobs 1")
        ratio = peer_us / (timing.seconds / (2048 * 1536) * 1e6)
        row(f"`{preset}-like` at 2048×1536, one core", timing, f"{ratio:.0f}× WorldEngine's speed")


def main() -> None:
    parts = {part.__name__: part for part in (usual, rolled, tenfold, continent)}
    print("| Work | Seconds | CPU seconds | Peak MB | Beside |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
