-- Every value that is written for a thing, in the order of its files.
SELECT field, thing_fields.value, thing_fields.raw, thing_fields.shape, path, tab, fields.line, fields.col, fields.width
FROM thing_fields JOIN fields USING (entry_id, field, item) JOIN entries USING (entry_id) JOIN files USING (file_id)
WHERE thing_id = :thing AND thing_fields.shape <> 'blank'
ORDER BY entry_id <> thing_id, path, tab, fields.line, fields.col, item
