-- Where a field of an entry, or of its overlays, is written; failing that, where the entry starts.
SELECT
    files.path, entries.tab,
    coalesce(written.line, entries.line), coalesce(written.col, entries.col), coalesce(written.width, entries.width),
    (SELECT kind || '/' || id FROM members JOIN things USING (thing_id) WHERE members.entry_id = :entry)
FROM (SELECT 1)
LEFT JOIN (
    SELECT fields.* FROM (SELECT :entry AS entry_id UNION ALL SELECT entry_id FROM members WHERE thing_id = :entry)
    CROSS JOIN fields USING (entry_id)
    WHERE field = :field AND item = :item
    ORDER BY shape = 'blank', entry_id <> :entry LIMIT 1
) AS written
JOIN entries ON entries.entry_id = coalesce(written.entry_id, :entry)
JOIN files USING (file_id)
