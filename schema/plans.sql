CREATE TABLE manifest (json TEXT NOT NULL) STRICT;

CREATE TABLE systems (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    system_id TEXT NOT NULL,
    name TEXT NOT NULL,
    world_tier TEXT NOT NULL,
    economic_tier INTEGER NOT NULL,
    distribution_index TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE system_bodies (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    name TEXT NOT NULL,
    system_id TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE gates (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    system_id TEXT NOT NULL,
    to_system_id TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE corporations (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    corporation_id TEXT NOT NULL,
    name TEXT NOT NULL,
    headquarters TEXT,
    health_permille INTEGER NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE names (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE rule_tables (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    name TEXT NOT NULL,
    cells BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE bodies (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    name TEXT NOT NULL,
    planet_class TEXT NOT NULL,
    seed INTEGER NOT NULL,
    topology TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    radius_m INTEGER,
    cell_width_mm INTEGER,
    cell_height_mm INTEGER,
    west_ndeg INTEGER NOT NULL,
    south_ndeg INTEGER NOT NULL,
    east_ndeg INTEGER NOT NULL,
    north_ndeg INTEGER NOT NULL,
    sea_level_mm INTEGER,
    land_area_m2 INTEGER NOT NULL,
    biomes BLOB NOT NULL,
    overrides BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE waters (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    bodies BLOB NOT NULL,
    segments BLOB NOT NULL,
    catchments BLOB NOT NULL,
    great_rivers BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE provinces (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    province_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    area_m2 INTEGER NOT NULL,
    realm_id TEXT,
    status TEXT NOT NULL,
    detail BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE realms (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    realm_id TEXT NOT NULL,
    seat TEXT NOT NULL,
    area_m2 INTEGER NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE settlements (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    settlement_id TEXT NOT NULL,
    body_id TEXT NOT NULL,
    name TEXT NOT NULL,
    population INTEGER NOT NULL,
    founding_age_years INTEGER NOT NULL,
    cell_x INTEGER,
    cell_y INTEGER,
    lat_udeg INTEGER,
    lon_udeg INTEGER,
    province_id INTEGER,
    placement TEXT NOT NULL,
    site TEXT,
    reason TEXT,
    facing TEXT NOT NULL,
    bearing_deg INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    economic_role TEXT NOT NULL,
    extractive INTEGER NOT NULL,
    archetype TEXT NOT NULL,
    setting TEXT NOT NULL,
    settlement_pattern TEXT,
    capital INTEGER NOT NULL,
    class TEXT NOT NULL,
    owner TEXT,
    faction TEXT,
    anchor TEXT,
    world_tier TEXT NOT NULL,
    economic_tier INTEGER NOT NULL,
    distribution_index TEXT NOT NULL,
    elevation TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE roads (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    from_id TEXT NOT NULL,
    to_id TEXT NOT NULL,
    class TEXT NOT NULL,
    people INTEGER NOT NULL,
    length_m INTEGER NOT NULL,
    path BLOB NOT NULL,
    crossings BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE feature_names (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    feature_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    cell_x INTEGER NOT NULL,
    cell_y INTEGER NOT NULL,
    area_m2 INTEGER NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE requests (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    request_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT,
    priority TEXT NOT NULL,
    state TEXT NOT NULL,
    score_percent INTEGER,
    reasons TEXT NOT NULL,
    lat_udeg INTEGER,
    lon_udeg INTEGER,
    features TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE raster_tiles (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    body_id TEXT NOT NULL,
    channel TEXT NOT NULL,
    tile_x INTEGER NOT NULL,
    tile_y INTEGER NOT NULL,
    blake3 BLOB NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE strates (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    recipe TEXT NOT NULL,
    name TEXT NOT NULL,
    top_mm INTEGER NOT NULL,
    bottom_mm INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    boss INTEGER NOT NULL,
    passage TEXT,
    boundary TEXT NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE route_points (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    x_mm INTEGER NOT NULL,
    y_mm INTEGER NOT NULL,
    z_mm INTEGER NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE anchors (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    tag TEXT NOT NULL,
    x_mm INTEGER NOT NULL,
    y_mm INTEGER NOT NULL,
    z_mm INTEGER NOT NULL,
    size_mm INTEGER NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;

CREATE TABLE strate_fields (
    plan_id TEXT NOT NULL,
    row_index INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    player BLOB NOT NULL,
    approaches BLOB NOT NULL,
    look BLOB NOT NULL,
    water BLOB NOT NULL,
    probes BLOB NOT NULL,
    blocks BLOB NOT NULL,
    PRIMARY KEY (plan_id, row_index)
) STRICT;
