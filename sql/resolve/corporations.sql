-- Only a city's id holds a slash.
INSERT INTO corporations (corporation_id, name, headquarters_city_id, headquarters_body_id, health, thing_id)
SELECT
    id, name,
    max(value) FILTER (WHERE field = 'headquarters' AND instr(value, '/')),
    max(value) FILTER (WHERE field = 'headquarters' AND value IN (SELECT body_id FROM bodies)),
    max(value) FILTER (WHERE field = 'health'),
    thing_id
FROM things JOIN thing_fields USING (thing_id)
WHERE kind = 'corporation' AND duplicate_of IS NULL
GROUP BY id
