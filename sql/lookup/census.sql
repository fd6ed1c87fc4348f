SELECT
    count(*) FILTER (WHERE kind = 'system'), count(*) FILTER (WHERE kind = 'body'),
    count(*) FILTER (WHERE kind = 'city'), count(*) FILTER (WHERE kind = 'corporation'),
    (SELECT count(*) FROM files WHERE form = 'page' AND NOT EXISTS (
        SELECT 1 FROM entries WHERE file_id = files.file_id
          AND (needs_body_folder IS NULL OR is_draft OR entry_id IN (SELECT entry_id FROM members)))),
    (SELECT count(*) FROM entries
     WHERE NOT is_overlay AND needs_body_folder IS NULL AND entry_id NOT IN (SELECT entry_id FROM members))
FROM things
