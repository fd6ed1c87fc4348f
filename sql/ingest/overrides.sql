-- The bodies that have `overrides`, and the file from whose folder their masks are found.
SELECT
    body.body_id, body.overrides,
    (SELECT min(path) FROM thing_fields JOIN entries USING (entry_id) JOIN files USING (file_id)
     WHERE thing_id = body.thing_id AND field = 'overrides' AND value NOT NULL) AS written_in
FROM bodies AS body
WHERE body.overrides NOT NULL
