-- Cities whose body is unknown may yet turn out to be on different ones.
SELECT
    'duplicate-id' AS code, thing_id AS entry_id, 'id' AS field, duplicate_of AS other_entry_id,
    format('another %s already has the id `%s`', kind, id) AS message,
    'give one of them an `id` of its own; to add fields to a thing from a sheet, keep that sheet in a folder `overlays`' AS hint
FROM things
WHERE duplicate_of NOT NULL AND (kind <> 'city' OR instr(id, '/'))
