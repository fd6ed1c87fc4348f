-- What the last ingest was made with, so that the next one can tell what is stale.
CREATE TABLE ingest_state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- RULES: every cell of every rule table, and typed copies of those that SQL needs.

CREATE TABLE rule_cells (
    rule_table TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    heading TEXT NOT NULL,
    value TEXT NOT NULL,
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    PRIMARY KEY (rule_table, row_index, heading)
) STRICT, WITHOUT ROWID;

CREATE TABLE kind_fields (
    kind TEXT NOT NULL,
    field TEXT NOT NULL,
    PRIMARY KEY (kind, field)
) STRICT, WITHOUT ROWID;

-- Each folded way to spell a choice, the choice's own included.
CREATE TABLE spellings (
    field TEXT NOT NULL,
    spelling TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (field, spelling)
) STRICT, WITHOUT ROWID;

CREATE TABLE planet_classes (
    planet_class TEXT PRIMARY KEY,
    radius_km REAL NOT NULL,
    sea_level_m REAL
) STRICT, WITHOUT ROWID;

CREATE TABLE settlement_waves (
    wave INTEGER PRIMARY KEY,
    youngest_years INTEGER NOT NULL CHECK (youngest_years >= 0),
    oldest_years INTEGER NOT NULL CHECK (oldest_years >= youngest_years)
) STRICT;

CREATE TABLE population_tiers (
    least_population INTEGER PRIMARY KEY,
    world_tier TEXT NOT NULL,
    economic_tier INTEGER NOT NULL CHECK (economic_tier BETWEEN 1 AND 5)
) STRICT;

-- AS READ: what each file says. A file's rows are rewritten only when its hash changes.

CREATE TABLE files (
    file_id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    form TEXT NOT NULL CHECK (form IN ('page', 'sheet', 'workbook')),
    stem_key TEXT NOT NULL,
    folder_keys TEXT NOT NULL, -- a JSON list of slugs, nearest first
    blake3 BLOB NOT NULL -- of a page, up to the end of its front matter
) STRICT;

-- A page or a row. In a workbook, line and col are a cell's row and column.
CREATE TABLE entries (
    entry_id INTEGER PRIMARY KEY,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    kind TEXT, -- an overlay's row need not say
    id TEXT, -- without the body's, for a city
    name TEXT,
    is_overlay INTEGER NOT NULL,
    is_draft INTEGER NOT NULL,
    from_season TEXT,
    until_season TEXT,
    needs_body_folder INTEGER, -- 1 or 0: it counts only if its folder is, or is not, a body's
    tab TEXT,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    width INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_by_file ON entries (file_id);

-- Every authored value, unknown fields too. A list has a row for each item.
CREATE TABLE fields (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    field TEXT NOT NULL,
    item INTEGER NOT NULL,
    shape TEXT NOT NULL, -- number, threshold, text, json, choice, reference; or unknown, blank, bad
    value ANY, -- a choice is folded and a reference is a slug: the view thing_fields resolves them
    raw TEXT NOT NULL,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    width INTEGER NOT NULL,
    PRIMARY KEY (entry_id, field, item)
) STRICT, WITHOUT ROWID;

-- The slugs by which a reference may find an entry.
CREATE TABLE entry_keys (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    key TEXT NOT NULL,
    rank INTEGER NOT NULL, -- 0 its id, 1 its name or its page's, 2 an alias
    PRIMARY KEY (entry_id, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX entry_keys_by_key ON entry_keys (key, rank);

-- Faults found in reading. An entry's are reported only when the entry is in the season.
CREATE TABLE problems (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    entry_id INTEGER REFERENCES entries ON DELETE CASCADE,
    diagnostic TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX problems_by_file ON problems (file_id);
CREATE INDEX problems_by_entry ON problems (entry_id);

-- AS RESOLVED: the things of the season that was checked last. The statements in sql/resolve make
-- these tables anew after any change.

-- The entries that are in the season. A thing is its own entry and its rows in overlays.
CREATE TABLE members (
    entry_id INTEGER PRIMARY KEY REFERENCES entries,
    thing_id INTEGER -- NULL for an overlay's row that found no thing
) STRICT;
CREATE INDEX members_by_thing ON members (thing_id);

-- Where each reference leads. An overlay's row is a reference by its field `id`.
CREATE TABLE links (
    entry_id INTEGER NOT NULL REFERENCES entries,
    field TEXT NOT NULL,
    item INTEGER NOT NULL,
    target_id INTEGER, -- an entry, which may be out of the season
    matches INTEGER NOT NULL, -- with any but 1 there is no target
    PRIMARY KEY (entry_id, field, item)
) STRICT, WITHOUT ROWID;

CREATE TABLE things (
    thing_id INTEGER PRIMARY KEY REFERENCES entries,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    duplicate_of INTEGER -- the first thing with its kind and id
) STRICT;
CREATE INDEX things_by_id ON things (kind, id);

-- The tables from here to `gates` hold what was authored: a missing value is NULL. The views
-- season_* add the fallbacks.

CREATE TABLE systems (
    system_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    world_tier TEXT,
    thing_id INTEGER NOT NULL REFERENCES things
) STRICT, WITHOUT ROWID;

CREATE TABLE system_economy (
    system_id TEXT PRIMARY KEY REFERENCES systems,
    economic_tier INTEGER,
    distribution_index TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE bodies (
    body_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    system_id TEXT REFERENCES systems,
    planet_class TEXT,
    body_radius_km REAL,
    population INTEGER,
    economic_role TEXT,
    founding_age_years INTEGER,
    settlement_wave INTEGER,
    world_tier TEXT,
    economic_tier INTEGER,
    distribution_index TEXT,
    settlement_pattern TEXT,
    naming_register TEXT,
    extra_settlements INTEGER,
    rainfall TEXT,
    wind_deg REAL,
    overrides TEXT, -- JSON
    sea_level_m REAL,
    heightmap TEXT,
    topology TEXT,
    cell_size_m REAL,
    south_latitude REAL,
    north_latitude REAL,
    west_longitude REAL,
    heightmap_size TEXT,
    heightmap_encoding TEXT,
    lowest_code_m REAL,
    highest_code_m REAL,
    recipe TEXT,
    seed INTEGER,
    scale TEXT,
    size TEXT,
    intents TEXT, -- JSON
    outline TEXT, -- JSON
    thresholds TEXT NOT NULL, -- a JSON object: its own values for rows of thresholds.csv
    thing_id INTEGER NOT NULL REFERENCES things
) STRICT, WITHOUT ROWID;

CREATE TABLE corporations (
    corporation_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    headquarters_city_id TEXT,
    headquarters_body_id TEXT REFERENCES bodies,
    health REAL,
    thing_id INTEGER NOT NULL REFERENCES things
) STRICT, WITHOUT ROWID;

CREATE TABLE cities (
    city_id TEXT PRIMARY KEY, -- BODY/CITY
    name TEXT NOT NULL,
    body_id TEXT REFERENCES bodies,
    population INTEGER,
    capital INTEGER,
    economic_role TEXT,
    founding_age_years INTEGER,
    corporation_id TEXT REFERENCES corporations,
    faction TEXT,
    archetype TEXT,
    setting TEXT,
    site TEXT,
    lat REAL,
    lon REAL,
    x_km REAL,
    y_km REAL,
    thing_id INTEGER NOT NULL REFERENCES things
) STRICT, WITHOUT ROWID;
CREATE INDEX cities_by_body ON cities (body_id, population);

CREATE TABLE gates (
    system_id TEXT NOT NULL REFERENCES systems,
    to_system_id TEXT NOT NULL REFERENCES systems,
    PRIMARY KEY (system_id, to_system_id)
) STRICT, WITHOUT ROWID;

-- Values that nobody wrote, and the reason for each.
CREATE TABLE fallbacks (
    thing_id INTEGER NOT NULL REFERENCES things,
    field TEXT NOT NULL,
    value ANY NOT NULL,
    why TEXT NOT NULL,
    code TEXT, -- of the diagnostic, if it is reported
    PRIMARY KEY (thing_id, field)
) STRICT, WITHOUT ROWID;

-- A row outlives the rewriting of `bodies`, and is decoded again only when `source_blake3` changes.
CREATE TABLE atlas_body_heightmaps (
    body_id TEXT PRIMARY KEY REFERENCES bodies DEFERRABLE INITIALLY DEFERRED,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    topology TEXT NOT NULL CHECK (topology IN ('globe', 'flat')),
    cell_width_m REAL,
    cell_height_m REAL,
    south_latitude REAL NOT NULL,
    north_latitude REAL NOT NULL,
    west_longitude REAL NOT NULL,
    voids_filled INTEGER NOT NULL,
    assumed TEXT,
    source_blake3 BLOB NOT NULL, -- of the file and of the fields that describe it
    data_blake3 BLOB NOT NULL,
    data BLOB NOT NULL -- little-endian f32 metres, north row first; NaN is outside a flat map
) STRICT;
