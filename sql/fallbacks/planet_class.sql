-- What a body takes from its class. A flat map needs no radius, and a gas body no terrain.
INSERT INTO fallbacks (thing_id, field, value, why, code)
SELECT thing_id, 'radius_km', class.radius_km, 'the radius of the class ' || planet_class, 'missing-radius'
FROM bodies AS body
JOIN planet_classes AS class USING (planet_class)
LEFT JOIN atlas_body_heightmaps AS map USING (body_id)
WHERE body_radius_km IS NULL
  AND iif(heightmap IS NULL, body.topology IS NOT 'flat' AND scale IS NULL, map.topology = 'globe')
UNION ALL
SELECT thing_id, 'sea_level_m', class.sea_level_m, 'the sea level of the class ' || planet_class, NULL
FROM bodies AS body JOIN planet_classes AS class USING (planet_class)
WHERE body.sea_level_m IS NULL AND class.sea_level_m NOT NULL
UNION ALL
SELECT thing_id, 'recipe', planet_class, 'the recipe of its class', 'generated-terrain'
FROM bodies
WHERE heightmap IS NULL AND recipe IS NULL AND planet_class <> 'gas'
