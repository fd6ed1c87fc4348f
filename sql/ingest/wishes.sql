-- The bodies that have a recipe, an outline or intents. A `scale` or a cell size makes a recipe's map flat.
SELECT
    body_id, recipe, seed, scale, size, intents, outline,
    cell_width_m, south_latitude, north_latitude, west_longitude,
    coalesce(topology = 'flat', coalesce(scale, cell_width_m) NOT NULL) AS is_flat
FROM season_bodies
WHERE coalesce(recipe, intents, outline) NOT NULL AND planet_class <> 'gas'
