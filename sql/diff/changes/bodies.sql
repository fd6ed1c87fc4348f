WITH pair AS (
    SELECT coalesce(new_id, old_id) AS id, old_id, new_id, was.name AS old_name, now.name,
        changed('class', was.planet_class, now.planet_class) AS class,
        (SELECT count(*) FROM old.settlements WHERE plan_id = old_id) AS old_cities,
        (SELECT count(*) FROM new.settlements WHERE plan_id = new_id) AS cities
    FROM plan_pairs
    LEFT JOIN old.bodies AS was ON was.plan_id = old_id
    LEFT JOIN new.bodies AS now ON now.plan_id = new_id
    WHERE coalesce(new_id, old_id) LIKE 'body/%'
)
SELECT id, 'additive', 1, format('%s was added, with %s', name, counted(cities, 'settlement', 'settlements')) FROM pair WHERE old_id IS NULL
UNION ALL
SELECT id, 'breaking', 1, format('%s was removed, with %s', old_name, counted(old_cities, 'settlement', 'settlements')) FROM pair WHERE new_id IS NULL
UNION ALL
SELECT id, 'cosmetic', 1, format('%s is now called %s%s', old_name, name, iif(old_id = new_id, '', format(' (its id was %s)', old_id)))
FROM pair WHERE old_name <> name OR old_id <> new_id
UNION ALL
SELECT id, 'rerouted', 1, format('%s: %s', name, class) FROM pair WHERE old_id NOT NULL AND new_id NOT NULL AND class NOT NULL
UNION ALL
SELECT 'body/' || body_id, 'rerouted', 1, format('%s: %s', now.name, changed('system', was.system_id, now.system_id))
FROM old.system_bodies AS was JOIN new.system_bodies AS now USING (body_id)
WHERE was.system_id <> now.system_id
