-- Every value that is written for a thing, in the order of its files.
SELECT
    field, thing_fields.raw, thing_fields.shape <> 'unknown' AS is_known,
    CASE WHEN field IN ('capital', 'draft') AND thing_fields.value IN (0, 1)
        THEN iif(thing_fields.value, 'true', 'false') ELSE thing_fields.value END AS value,
    path, tab, fields.line, fields.col, fields.width
FROM thing_fields
JOIN fields USING (entry_id, field, item)
JOIN entries USING (entry_id)
JOIN files USING (file_id)
WHERE thing_id = :thing AND thing_fields.shape <> 'blank'
ORDER BY entry_id <> thing_id, path, tab, fields.line, fields.col, item
