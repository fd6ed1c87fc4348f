SELECT
    code, thing_id AS entry_id, 'planet_class' AS field,
    format('%s has no heightmap, so its terrain is rolled from the recipe `%s`', name, value) AS message,
    'give it a `heightmap` or a `recipe`, or a `seed` to roll it anew' AS hint
FROM fallbacks JOIN things USING (thing_id)
WHERE code = 'generated-terrain'
