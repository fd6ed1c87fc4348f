-- A city that names no body stands on the one that its nearest folder is named after.
INSERT OR IGNORE INTO links (entry_id, field, item, target_id, matches)
SELECT city.entry_id, 'body', 0, body.entry_id, 1
FROM members
CROSS JOIN entries AS city USING (entry_id)
CROSS JOIN files USING (file_id)
CROSS JOIN json_each(folder_keys) AS folder
CROSS JOIN entry_keys ON entry_keys.key = folder.value
CROSS JOIN entries AS body ON body.entry_id = entry_keys.entry_id
WHERE city.kind = 'city' AND NOT city.is_overlay AND body.kind = 'body' AND NOT body.is_overlay
  AND NOT EXISTS (
      SELECT 1 FROM members AS part JOIN fields USING (entry_id)
      WHERE part.thing_id = city.entry_id AND field = 'body' AND shape <> 'blank')
ORDER BY city.entry_id, folder.key, body.entry_id NOT IN (SELECT entry_id FROM members), entry_keys.rank, body.id
