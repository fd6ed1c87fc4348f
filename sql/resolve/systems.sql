INSERT INTO systems (system_id, name, world_tier, thing_id)
SELECT id, name, max(value) FILTER (WHERE field = 'world_tier'), thing_id
FROM things JOIN thing_fields USING (thing_id)
WHERE kind = 'system' AND duplicate_of IS NULL
GROUP BY id
