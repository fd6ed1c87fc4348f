SELECT
    'conflicting-fields' AS code, thing_id AS entry_id, 'recipe' AS field,
    format('%s has both a heightmap and a recipe', name) AS message, 'keep one of them' AS hint
FROM bodies WHERE heightmap NOT NULL AND recipe NOT NULL
UNION ALL
SELECT
    'conflicting-fields', thing_id, iif(heightmap IS NULL, 'recipe', 'heightmap'),
    format('%s is a gas body, which has no terrain', name), 'remove this field, or change its `planet_class`'
FROM bodies WHERE planet_class = 'gas' AND coalesce(heightmap, recipe) NOT NULL
UNION ALL
SELECT
    'conflicting-fields', thing_id, 'x_km',
    format('%s is pinned twice, in degrees and in kilometres', name), 'keep `lat` and `lon`, or `x_km` and `y_km`'
FROM cities WHERE lat NOT NULL AND x_km NOT NULL
