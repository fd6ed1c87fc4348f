WITH provinces AS (
    SELECT new_id, now.name, was.name <> now.name AS is_renamed, was.status <> now.status AS has_other_status,
        was.status AS old_status, now.status, was.realm_id IS NOT now.realm_id AND old_id = new_id AS has_other_realm
    FROM plan_pairs
    JOIN old.provinces AS was ON was.plan_id = old_id
    JOIN new.provinces AS now ON now.plan_id = new_id AND now.province_id = was.province_id
    WHERE differs
), tallies AS MATERIALIZED (
    SELECT new_id, bodies.name, sum(has_other_status) AS statuses, sum(has_other_realm) AS realms,
        min(format('%s, from %s to %s', provinces.name, old_status, status)) FILTER (WHERE has_other_status) AS example,
        sum(is_renamed) + (
            SELECT count(*) FROM plan_pairs AS pair
            JOIN old.feature_names AS was ON was.plan_id = pair.old_id
            JOIN new.feature_names AS now ON (now.plan_id, now.kind, now.feature_id) = (pair.new_id, was.kind, was.feature_id)
            WHERE pair.new_id = provinces.new_id AND was.name <> now.name) AS names
    FROM provinces JOIN new.bodies ON plan_id = new_id GROUP BY new_id
)
SELECT new_id, 'rerouted', 0,
    format('%s of %s changed status%s %s', counted(statuses, 'province', 'provinces'), name, iif(statuses = 1, ':', ', such as'), example)
FROM tallies WHERE statuses > 0
UNION ALL
SELECT new_id, 'rerouted', 0, format('%s of %s went to another realm', counted(realms, 'province', 'provinces'), name) FROM tallies WHERE realms > 0
UNION ALL
SELECT new_id, 'cosmetic', 0, format('%s on %s changed', counted(names, 'generated name', 'generated names'), name) FROM tallies WHERE names > 0
