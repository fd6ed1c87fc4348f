-- The settlements of the bodies that both files have, by rowid. One whose id has changed is known by
-- its seed. The compiler then fills in what takes geometry.
CREATE TEMP TABLE city_pairs AS
WITH
    kept AS (SELECT * FROM plan_pairs WHERE old_id NOT NULL AND new_id NOT NULL),
    was AS MATERIALIZED (
        SELECT new_id AS plan_id, city.rowid AS row, row_index, seed, substr(settlement_id, length(body_id) + 2) AS local_id
        FROM kept JOIN old.settlements AS city ON city.plan_id = old_id),
    now AS MATERIALIZED (
        SELECT plan_id, city.rowid AS row, row_index, seed, substr(settlement_id, length(body_id) + 2) AS local_id
        FROM kept JOIN new.settlements AS city ON city.plan_id = new_id),
    by_id AS MATERIALIZED (SELECT plan_id, was.row AS old_row, now.row AS new_row FROM was JOIN now USING (plan_id, local_id)),
    matched AS MATERIALIZED (
        SELECT * FROM by_id
        UNION ALL
        SELECT plan_id, was.row, now.row FROM was JOIN now USING (plan_id, seed)
        WHERE was.row NOT IN (SELECT old_row FROM by_id) AND now.row NOT IN (SELECT new_row FROM by_id))
SELECT *, 0 AS has_other_streets, NULL AS moved_m FROM (
    SELECT * FROM matched
    UNION ALL SELECT plan_id, row, NULL FROM was WHERE row NOT IN (SELECT old_row FROM matched)
    UNION ALL SELECT plan_id, NULL, row FROM now WHERE row NOT IN (SELECT new_row FROM matched)
)
