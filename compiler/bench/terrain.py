#!/usr/bin/env python3
"""Print the slopes and stream-order ratios of the rolled terrain beside real terrain.

Slopes depend on the size of a cell, so each rolled map is set beside a real one with
cells of about the same size. It needs what table.py needs.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import zstandard
from numpy.typing import NDArray
from timing import BUILD, SHARED, run

PRESETS = ["africa", "australia", "europe", "south-america"]


def raster(folder: Path, channel: str) -> NDArray[np.uint32]:
    width, height = json.loads((folder / "tiles.json").read_text())["channels"][0]["levels"][0]
    cells = np.zeros((height, width), np.uint32)
    for tile in (folder / channel / "0").iterdir():
        x, y = (256 * int(part) for part in tile.stem.split("_"))
        window = cells[y : y + 256, x : x + 256]
        planes = np.frombuffer(zstandard.decompress(tile.read_bytes()), np.uint8)
        window[:] = planes.reshape(4, -1).T.copy().view("<u4").reshape(window.shape)
    return cells


def describe(project: Path, body: str) -> None:
    run(project, f"export season-7 --body {body} --out {body} --tiles height,location")
    plan = json.loads((project / body / "plan.json").read_text())
    heights = raster(project / body / "tiles", "height").view(np.float32)
    is_land = raster(project / body / "tiles", "location") > 0
    grid = plan["body"]
    if grid["topology"] == "globe":
        cell_m = np.pi * grid["radius_m"] / grid["height"]
    else:
        cell_m = grid["cell_height_mm"] / 1e3
    # Rises from north to south have the same run at every latitude.
    step = max(1, round(1172 / cell_m)) if cell_m < 1000 else 1
    rises = np.abs(heights[step:] - heights[:-step])[is_land[step:] & is_land[:-step]]
    slopes = np.quantile(rises / (step * cell_m), [0.1, 0.5, 0.9, 0.99])

    segments = {one["water_body_id"]: one for one in plan["waters"]["segments"]}
    streams: Counter[int] = Counter()
    for one in segments.values():
        outflow = one["outflow"]
        below = segments.get(outflow.get("segment")) if isinstance(outflow, dict) else None
        streams[one["order"]] += below is None or below["order"] != one["order"]
    ratios = [f"{streams[order] / max(streams[order + 1], 1):.1f}" for order in (1, 2)]
    percents = " | ".join(f"{100 * slope:.2f}" for slope in slopes)
    print(f"| {body} | {step * cell_m / 1e3:.1f} | {percents} | {', '.join(ratios)} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        subprocess.run([sys.executable, "-B", SHARED / "projects/sol.py", project], check=True)
        pages = {f"{name}-like": f"recipe: {name}-like\nscale: continent" for name in PRESETS}
        pages["temperate-globe"] = "radius_km: 6371\nsize: 1080x540"
        for name, fields in pages.items():
            page = f"---\ntype: body\nplanet_class: temperate\n{fields}\n---\n"
            (project / f"content/{name}.md").write_text(page)
        run(project, BUILD)
        plans = json.loads((project / "seasons/season-7/manifest.json").read_text())["plans"]
        print("| Land | Run, km | 10% | 50% | 90% | 99% | Streams of order 1 : 2, 2 : 3 |")
        print("|---|---|---|---|---|---|---|")
        for plan_id, entry in plans.items():
            if "raster_tiles" in entry["counts"]:
                describe(project, plan_id.removeprefix("body/"))


if __name__ == "__main__":
    main()
