CREATE TABLE ingest_state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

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

CREATE TABLE files (
    file_id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    form TEXT NOT NULL CHECK (form IN ('page', 'sheet', 'workbook')),
    stem_key TEXT NOT NULL,
    folder_keys TEXT NOT NULL, -- a JSON list of slugs, nearest first
    blake3 BLOB NOT NULL -- of a page, up to the end of its front matter
) STRICT;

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

CREATE TABLE entry_keys (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    key TEXT NOT NULL,
    rank INTEGER NOT NULL, -- 0 its id, 1 its name or its page's, 2 an alias
    PRIMARY KEY (entry_id, key)
) STRICT, WITHOUT ROWID;

CREATE INDEX entry_keys_by_key ON entry_keys (key, rank);

CREATE TABLE problems (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    entry_id INTEGER REFERENCES entries ON DELETE CASCADE,
    diagnostic TEXT NOT NULL -- JSON
) STRICT;

CREATE INDEX problems_by_file ON problems (file_id);

CREATE INDEX problems_by_entry ON problems (entry_id);

CREATE TABLE members (
    entry_id INTEGER PRIMARY KEY REFERENCES entries,
    thing_id INTEGER -- NULL for an overlay's row that found no thing
) STRICT;

CREATE INDEX members_by_thing ON members (thing_id);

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

CREATE TABLE fallbacks (
    thing_id INTEGER NOT NULL REFERENCES things,
    field TEXT NOT NULL,
    value ANY NOT NULL,
    why TEXT NOT NULL,
    code TEXT, -- of the diagnostic, if it is reported
    PRIMARY KEY (thing_id, field)
) STRICT, WITHOUT ROWID;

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

-- Every value that was written, with the thing that it belongs to and the place where it stands.
CREATE VIEW authored AS
SELECT
    things.kind, things.id, things.name, thing_fields.field, thing_fields.item, thing_fields.value,
    thing_fields.raw, thing_fields.shape, files.path, entries.tab, fields.line, fields.col
FROM things
JOIN thing_fields USING (thing_id)
JOIN fields USING (entry_id, field, item)
JOIN entries USING (entry_id)
JOIN files USING (file_id)
WHERE thing_fields.shape <> 'blank';

-- What `seasonc fix` can mend: reported fallbacks, and roles that are spelt loosely.
CREATE VIEW gaps AS
SELECT thing_id, code, field, NULL AS written, value AS suggested, why
FROM fallbacks WHERE code <> 'generated-terrain'
UNION ALL
SELECT thing_id, 'loose-spelling', field, min(raw), value, 'the rule tables spell it so'
FROM thing_fields
WHERE field = 'economic_role' AND shape = 'choice' AND raw <> value AND thing_id NOT NULL
  -- An overlay that spells it well mends a workbook, which is never rewritten.
  AND NOT EXISTS (
    SELECT 1 FROM members JOIN fields AS other USING (entry_id)
    WHERE members.thing_id = thing_fields.thing_id
      AND other.field = 'economic_role' AND other.raw = thing_fields.value)
GROUP BY thing_id;

-- The bodies that have people or cities, or are to be given settlements.
CREATE VIEW inhabited_bodies AS
SELECT body_id, thing_id FROM bodies
WHERE population > 0 OR extra_settlements > 0 OR EXISTS (SELECT 1 FROM cities WHERE body_id = bodies.body_id);

-- The bodies with their fallbacks and the measures of their heightmaps. A gas body has neither a
-- `heightmap_blake3` nor a `recipe`; every other has one of them.
CREATE VIEW season_bodies AS
SELECT
    body.body_id, body.name, system.system_id, body.planet_class,
    coalesce(body.body_radius_km, radius.value) AS radius_km,
    coalesce(body.population, people.value, 0) AS population,
    body.economic_role,
    coalesce(body.founding_age_years, age.value) AS founding_age_years,
    coalesce(body.world_tier, system.world_tier) AS world_tier,
    coalesce(body.economic_tier, system.economic_tier) AS economic_tier,
    coalesce(body.distribution_index, system.distribution_index) AS distribution_index,
    body.settlement_pattern, body.naming_register,
    coalesce(body.extra_settlements, 0) AS extra_settlements,
    body.rainfall, body.wind_deg, body.overrides, body.thresholds,
    coalesce(body.sea_level_m, sea.value) AS sea_level_m,
    map.data_blake3 AS heightmap_blake3, map.width, map.height,
    coalesce(map.topology, body.topology) AS topology,
    coalesce(map.cell_width_m, body.cell_size_m) AS cell_width_m,
    coalesce(map.cell_height_m, body.cell_size_m) AS cell_height_m,
    coalesce(map.south_latitude, body.south_latitude) AS south_latitude,
    coalesce(map.north_latitude, body.north_latitude) AS north_latitude,
    coalesce(map.west_longitude, body.west_longitude, -180.0) AS west_longitude,
    coalesce(body.recipe, recipe.value) AS recipe,
    body.seed, body.scale, body.size, body.intents, body.outline,
    body.thing_id
FROM bodies AS body
LEFT JOIN season_systems AS system ON system.system_id = coalesce(body.system_id, body.body_id)
LEFT JOIN atlas_body_heightmaps AS map USING (body_id)
LEFT JOIN fallbacks AS radius ON (radius.thing_id, radius.field) = (body.thing_id, 'radius_km')
LEFT JOIN fallbacks AS people ON (people.thing_id, people.field) = (body.thing_id, 'population')
LEFT JOIN fallbacks AS age ON (age.thing_id, age.field) = (body.thing_id, 'founding_age_years')
LEFT JOIN fallbacks AS sea ON (sea.thing_id, sea.field) = (body.thing_id, 'sea_level_m')
LEFT JOIN fallbacks AS recipe ON (recipe.thing_id, recipe.field) = (body.thing_id, 'recipe');

-- The cities with their fallbacks. `capital` is as authored, and `is_capital` adds the fallback.
CREATE VIEW season_cities AS
SELECT
    city.city_id, city.body_id, substr(city.city_id, length(city.body_id) + 2) AS local_id,
    city.name, city.population,
    coalesce(city.economic_role, body.economic_role) AS economic_role,
    coalesce(city.founding_age_years, body.founding_age_years, age.value) AS founding_age_years,
    city.capital IS 1 AS capital,
    city.capital IS 1 OR largest.value IS 1 AS is_capital,
    city.corporation_id,
    city.city_id IN (SELECT headquarters FROM season_corporations WHERE headquarters NOT NULL) AS is_headquarters,
    city.faction, city.archetype, city.setting, city.site, city.lat, city.lon, city.x_km, city.y_km,
    city.thing_id
FROM cities AS city
JOIN bodies AS body USING (body_id)
LEFT JOIN fallbacks AS age ON (age.thing_id, age.field) = (body.thing_id, 'founding_age_years')
LEFT JOIN fallbacks AS largest ON (largest.thing_id, largest.field) = (city.thing_id, 'capital');

-- The corporations. One that is seated on a body has its headquarters in that body's capital,
-- which on a body without cities is the first generated settlement.
CREATE VIEW season_corporations AS
SELECT
    corporation_id, name,
    coalesce(
        headquarters_city_id,
        (SELECT min(city_id) FROM cities
         WHERE body_id = headquarters_body_id
           AND (capital IS 1 OR EXISTS (SELECT 1 FROM fallbacks WHERE thing_id = cities.thing_id AND field = 'capital'))),
        (SELECT body_id || '/~1' FROM bodies WHERE body_id = headquarters_body_id AND population > 0)
    ) AS headquarters,
    coalesce(health, 1.0) AS health,
    thing_id
FROM corporations;

-- Each gate in both directions.
CREATE VIEW season_gates AS
SELECT system_id, to_system_id FROM gates
UNION
SELECT to_system_id, system_id FROM gates;

-- The name and the aliases of every thing.
CREATE VIEW season_names AS
SELECT kind, id, name, 0 AS is_alias FROM things WHERE duplicate_of IS NULL
UNION ALL
SELECT DISTINCT kind, id, fields.value, 1
FROM things JOIN members USING (thing_id) JOIN fields USING (entry_id)
WHERE duplicate_of IS NULL AND fields.field = 'aliases' AND fields.value <> things.name;

-- The systems with their fallbacks. A body without a system is one of its own.
CREATE VIEW season_systems AS
SELECT
    system_id, name,
    coalesce(world_tier, (
        SELECT value FROM fallbacks WHERE thing_id = system.thing_id AND field = 'world_tier')) AS world_tier,
    coalesce(economic_tier, (
        SELECT value FROM fallbacks WHERE thing_id = system.thing_id AND field = 'economic_tier')) AS economic_tier,
    coalesce(distribution_index, (
        SELECT value FROM fallbacks WHERE thing_id = system.thing_id AND field = 'distribution_index')) AS distribution_index,
    thing_id
FROM (
    SELECT system_id, name, world_tier, economic_tier, distribution_index, thing_id
    FROM systems JOIN system_economy USING (system_id)
    UNION ALL
    SELECT body_id, name, world_tier, economic_tier, distribution_index, thing_id
    FROM bodies WHERE system_id IS NULL AND body_id NOT IN (SELECT system_id FROM systems)
) AS system;

-- Every field of every thing in the season, with choices and references resolved.
CREATE VIEW thing_fields AS
SELECT
    members.thing_id, fields.entry_id, fields.field, fields.item, fields.shape, fields.raw,
    CASE fields.shape
        WHEN 'choice' THEN (
            SELECT value FROM spellings WHERE field = fields.field AND spelling = fields.value)
        WHEN 'reference' THEN (
            SELECT target.id FROM links JOIN things AS target ON target.thing_id = links.target_id
            WHERE (links.entry_id, links.field, links.item) = (fields.entry_id, fields.field, fields.item))
        ELSE fields.value
    END AS value
FROM members JOIN fields USING (entry_id);
