-- The index with which clients find bodies and systems in text.
SELECT DISTINCT name, kind = 'body' AS is_body, id FROM season_names
WHERE kind IN ('body', 'system')
ORDER BY name, kind, id
