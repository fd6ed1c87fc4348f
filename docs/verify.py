#!/usr/bin/env python3
"""Verify a plan file as formats.md describes, and print its hash.

Needs the packages blake3 and zstandard.
"""

import json
import sqlite3
import struct
import sys
from pathlib import Path

import zstandard
from blake3 import blake3


def encode(value: int | str | bytes | None) -> bytes:
    if value is None:
        return b"\x00"
    if isinstance(value, int):
        return struct.pack("<Bq", 1, value)
    tag, data = (2, value.encode()) if isinstance(value, str) else (3, value)
    return struct.pack("<BI", tag, len(data)) + data


def plan_hash(database: sqlite3.Connection, plan_id: str) -> str:
    hasher = blake3()
    tables = (
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'manifest' ORDER BY rowid"
    )
    for (table,) in database.execute(tables).fetchall():
        query = f'SELECT * FROM "{table}" WHERE plan_id = ? ORDER BY row_index'
        rows = database.execute(query, [plan_id]).fetchall()
        if rows:
            hasher.update(encode(table) + encode(len(rows)))
        for row in rows:
            for column, value in dict(row).items():
                if (table, column) == ("raster_tiles", "data"):
                    if blake3(zstandard.decompress(value)).digest() != row["blake3"]:
                        sys.exit(f"a tile of {plan_id} has been altered")
                    hasher.update(b"\x04")
                elif column not in ("plan_id", "row_index"):
                    hasher.update(encode(value))
    return hasher.hexdigest()


def canonical(value: object) -> object:
    if not isinstance(value, dict):
        return value
    keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
    return {key: canonical(value[key]) for key in keys}


def main() -> None:
    database = sqlite3.connect(Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True)
    database.row_factory = sqlite3.Row
    manifest = json.loads(database.execute("SELECT json FROM manifest").fetchone()[0])
    claimed = manifest.pop("hash")
    text = json.dumps(canonical(manifest), separators=(",", ":"), ensure_ascii=False)
    if blake3(text.encode()).hexdigest() != claimed:
        sys.exit("the manifest has been altered")
    for plan_id, entry in manifest["plans"].items():
        if plan_hash(database, plan_id) != entry["hash"]:
            sys.exit(f"{plan_id} has been altered")
    print(claimed)


if __name__ == "__main__":
    main()
