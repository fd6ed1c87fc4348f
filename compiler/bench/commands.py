#!/usr/bin/env python3
"""Time every command once, on a project of the usual size and on four that are ten times as large.

    commands.py [SIZE...]

Prints wall-clock seconds and peak megabytes. A SIZE is any part of a column's heading.
"""

from __future__ import annotations

import csv
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import BUILD, TENFOLD, Timing, edit_a_city, forget, galaxy, run

SIZES = {"273 bodies": "--strates 12"} | {size: both[1] for size, both in TENFOLD.items()}


def timings(project: Path, has_strates: bool) -> Iterator[tuple[str, Timing]]:
    with (project / "content/cities.csv").open() as sheet:
        first = next(csv.DictReader(sheet))
    body, city = first["body"].lower(), f"{first['body']}/{first['name']}".lower()

    yield "`check`, cold", run(project, "check")
    forget(project)
    yield "`build`, cold", run(project, BUILD)
    commands = {
        "`build`, nothing changed": BUILD,
        "`verify`": "verify season-7",
        "`approve`": "approve season-7",
    }
    yield from ((work, run(project, command)) for work, command in commands.items())
    edit_a_city(project)
    commands = {
        "`build`, one city edited": BUILD,
        "`diff`": "diff season-7",
        "`diff --format html`": "diff season-7 --format html",
        "`explain` a city": f"explain season-7 {city}",
        "`preview` a body": f"preview season-7 {body} --out preview.png",
        "`export --body`": f"export season-7 --body {body} --out out",
        "`export --city`, by name": f"export season-7 --city {first['name']} --out out",
        "`unlock`": f"unlock season-7 {city}",
        "`sql`": "sql VALUES(1)",
        "`migrate --dry-run`": "migrate --dry-run",
        "`fix --worksheet`": "fix --worksheet gaps.csv",
        "`fix --accept`": "fix --accept",
    }
    yield from ((work, run(project, command)) for work, command in commands.items())
    if has_strates:
        yield "`export --strate`", run(project, "export season-7 --strate 9 --out out")
        points, roll = project / "points.txt", random.Random(1).uniform
        lines = (f"{roll(-99, 99)} {roll(-99, 99)} {roll(-600, 0)}\n" for _ in range(100_000))
        points.write_text("".join(lines))
        yield "`probe`, 100,000 points", run(project, "probe season-7", stdin=points)


def main() -> None:
    wanted = [size for size in SIZES if any(part in size for part in sys.argv[1:] or [""])]
    table: dict[str, dict[str, str]] = {}
    for size in wanted:
        with tempfile.TemporaryDirectory() as folder:
            project = galaxy(Path(folder), f"{SIZES[size]} --seed 4")
            for work, timing in timings(project, "--strates" in SIZES[size]):
                print(size, work, timing, file=sys.stderr)
                table.setdefault(work, {})[size] = f"{timing.seconds:.2f}, {timing.peak_mb:.0f}"
    print(f"| Seconds, MB | {' | '.join(wanted)} |\n|---|{'---|' * len(wanted)}")
    for work, cells in table.items():
        print(f"| {work} | {' | '.join(cells.get(size, '') for size in wanted)} |")


if __name__ == "__main__":
    main()
