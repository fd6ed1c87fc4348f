-- What a thing's page or row, and then its overlays, have for a field.
SELECT raw, value FROM members JOIN fields USING (entry_id)
WHERE thing_id = :thing AND field = :field AND shape <> 'blank'
ORDER BY entry_id <> thing_id, raw
