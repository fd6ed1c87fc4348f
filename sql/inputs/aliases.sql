-- The other names of bodies and cities, under which a lock may know them.
SELECT kind || '/' || id, name FROM season_names
WHERE is_alias AND kind IN ('body', 'city')
ORDER BY 1, 2
