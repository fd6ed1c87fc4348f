"""Test projects, and timing the program on them.

SEASONC names the program, and SEASONC_SHARED the folder of test projects and peers.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SEASONC = Path(os.environ.get("SEASONC", "target/release/seasonc")).resolve()
SHARED = Path(os.environ.get("SEASONC_SHARED", "../shared")).resolve()
BUILD = "build season-7"

# The options of galaxy.py for a project of the usual size, and for one ten times as large.
TENFOLD = {
    "2,730 bodies": ("--bodies 273", "--bodies 2730"),
    "8192×4096 cells": ("--bodies 1 --width 2590", "--bodies 1 --width 8192"),
    "5,000 cities": ("--bodies 1 --cities 500", "--bodies 1 --cities 5000"),
    "100 strates": ("--bodies 1 --strates 10", "--bodies 1 --strates 100"),
}


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run(project: Path, command: str, stdin: Path = Path(os.devnull)) -> Timing:
    words = [str(SEASONC), "-C", str(project), *command.split()]
    with stdin.open() as source, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(words, stdin=source, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            sys.exit(f"{errors.read()}\nseasonc {command} failed in {project}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(project: Path, command: str, before: Callable[[], object], runs: int) -> Timing:
    timings = []
    for _ in range(runs):
        before()
        os.sync()
        timings.append(run(project, command))
    return sorted(timings)[runs // 2]


def forget(project: Path) -> None:
    """Deletes all that the program has made."""
    shutil.rmtree(project / ".seasonc", ignore_errors=True)
    for database in [*project.glob("systems.db*"), *project.glob("seasons/*/*.db")]:
        database.unlink()


def cold(project: Path, runs: int = 3, options: str = "") -> Timing:
    return median(project, f"{BUILD} {options}", lambda: forget(project), runs)


def galaxy(folder: Path, options: str = "") -> Path:
    project = Path(tempfile.mkdtemp(dir=folder))
    script = SHARED / "projects/galaxy.py"
    subprocess.run([sys.executable, "-B", script, project, *options.split()], check=True)
    return project


def edit_a_city(project: Path) -> None:
    def grown(found: re.Match[str]) -> str:
        return f",{int(found[1]) + 1},"

    sheet = project / "content/cities.csv"
    sheet.write_text(re.sub(r",(\d+),", grown, sheet.read_text(), count=1))
