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
LEFT JOIN fallbacks AS recipe ON (recipe.thing_id, recipe.field) = (body.thing_id, 'recipe')
