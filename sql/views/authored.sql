-- Every value that was written, with the thing that it belongs to and the place where it stands.
CREATE VIEW authored AS
SELECT
    things.kind, things.id, things.name, thing_fields.field, thing_fields.item, thing_fields.value,
    thing_fields.raw, thing_fields.shape, files.path, entries.tab, fields.line, fields.col
FROM things
JOIN thing_fields USING (thing_id)
JOIN fields USING (entry_id, field, item)
JOIN entries USING (entry_id)
JOIN files USING (file_id)
WHERE thing_fields.shape <> 'blank'
