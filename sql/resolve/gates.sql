-- A gate to a system that is not in the season is not built yet.
INSERT OR IGNORE INTO gates (system_id, to_system_id)
SELECT system_id, value
FROM systems JOIN thing_fields USING (thing_id)
WHERE field = 'gates' AND value <> system_id
