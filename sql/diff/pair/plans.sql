-- The plans that differ between the databases `old` and `new`. A body whose id has changed is
-- known by its seed. With other city rules, every body may have other streets.
CREATE TEMP TABLE plan_pairs AS
WITH
    was AS MATERIALIZED (SELECT key AS plan_id, value ->> 'hash' AS hash FROM old.manifest, json_each(manifest.json, '$.plans')),
    now AS MATERIALIZED (SELECT key AS plan_id, value ->> 'hash' AS hash FROM new.manifest, json_each(manifest.json, '$.plans')),
    gone AS MATERIALIZED (SELECT plan_id FROM was EXCEPT SELECT plan_id FROM now),
    come AS MATERIALIZED (SELECT plan_id FROM now EXCEPT SELECT plan_id FROM was),
    renamed AS MATERIALIZED (
        SELECT a.plan_id AS old_id, b.plan_id AS new_id
        FROM old.bodies AS a JOIN new.bodies AS b USING (seed)
        WHERE a.plan_id IN gone AND b.plan_id IN come
    )
SELECT plan_id AS old_id, plan_id AS new_id, was.hash <> now.hash AS differs
FROM was JOIN now USING (plan_id)
WHERE was.hash <> now.hash OR (plan_id LIKE 'body/%' AND (SELECT has_other_rules FROM city_rules))
UNION ALL SELECT old_id, new_id, 1 FROM renamed
UNION ALL SELECT plan_id, NULL, 1 FROM gone WHERE plan_id NOT IN (SELECT old_id FROM renamed)
UNION ALL SELECT NULL, plan_id, 1 FROM come WHERE plan_id NOT IN (SELECT new_id FROM renamed)
