-- Admits the entries that are no drafts and belong to the season. Overlays find their things later.
INSERT INTO members (entry_id, thing_id)
SELECT entry_id, iif(is_overlay, NULL, entry_id)
FROM entries AS entry
WHERE NOT is_draft
  AND (from_season IS NULL OR :season IS NULL OR compare_seasons(from_season, :season) <= 0)
  AND (until_season IS NULL OR :season IS NULL OR compare_seasons(until_season, :season) >= 0)
  AND (needs_body_folder IS NULL OR needs_body_folder = (
      (SELECT folder_keys ->> 0 FROM files WHERE file_id = entry.file_id) IN (
          SELECT key FROM entries AS body JOIN entry_keys USING (entry_id)
          WHERE body.kind = 'body' AND body.needs_body_folder IS NULL AND NOT body.is_overlay)))
