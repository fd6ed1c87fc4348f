WITH pair AS (
    SELECT system_id, was.name AS old_name, now.name,
        concat_ws(', ',
            changed('world tier', was.world_tier, now.world_tier),
            changed('economic tier', was.economic_tier, now.economic_tier),
            changed('distribution', was.distribution_index, now.distribution_index)) AS economy
    FROM old.systems AS was FULL JOIN new.systems AS now USING (system_id)
    -- A body that is a system of its own is reported once, as a body.
    WHERE (was.name NOT NULL AND now.name NOT NULL) OR NOT EXISTS (
        SELECT 1 FROM plan_pairs WHERE old_id IS NOT new_id AND 'body/' || system_id IN (old_id, new_id))
)
SELECT 'system/' || system_id, 'additive', 1, format('The system %s was added', name) FROM pair WHERE old_name IS NULL
UNION ALL
SELECT 'system/' || system_id, 'rerouted', 1, format('The system %s was removed', old_name) FROM pair WHERE name IS NULL
UNION ALL
SELECT 'system/' || system_id, 'cosmetic', 1, format('The system %s is now called %s', old_name, name) FROM pair WHERE old_name <> name
UNION ALL
SELECT 'system/' || system_id, 'rerouted', 0, format('The system %s: %s', name, economy) FROM pair WHERE old_name NOT NULL AND name NOT NULL AND economy <> ''
