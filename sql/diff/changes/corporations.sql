WITH pair AS (
    SELECT 'corporation/' || corporation_id AS id, was.name AS old_name, now.name,
        concat_ws(', ',
            changed('headquarters', was.headquarters, now.headquarters),
            changed('health', was.health_permille / 1000.0, now.health_permille / 1000.0)) AS facts
    FROM old.corporations AS was FULL JOIN new.corporations AS now USING (corporation_id)
)
SELECT id, 'additive', 1, format('The corporation %s was added', name) FROM pair WHERE old_name IS NULL
UNION ALL
SELECT id, 'rerouted', 1, format('The corporation %s was removed', old_name) FROM pair WHERE name IS NULL
UNION ALL
SELECT id, 'cosmetic', 1, format('%s is now called %s', old_name, name) FROM pair WHERE old_name <> name
UNION ALL
SELECT id, 'rerouted', 1, format('%s: %s', name, facts) FROM pair WHERE old_name NOT NULL AND name NOT NULL AND facts <> ''
