-- The name and the aliases of every thing.
CREATE VIEW season_names AS
SELECT kind, id, name, 0 AS is_alias FROM things WHERE duplicate_of IS NULL
UNION ALL
SELECT DISTINCT kind, id, fields.value, 1
FROM things JOIN members USING (thing_id) JOIN fields USING (entry_id)
WHERE duplicate_of IS NULL AND fields.field = 'aliases' AND fields.value <> things.name
