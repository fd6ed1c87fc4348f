-- The things that a name, an alias or a city's own id fits best.
WITH fit AS (
    SELECT kind || '/' || id AS id, min(rank) AS rank
    FROM entry_keys JOIN members USING (entry_id) JOIN things USING (thing_id)
    WHERE key = slug(:name) AND duplicate_of IS NULL
    GROUP BY thing_id
)
SELECT id FROM fit WHERE rank = (SELECT min(rank) FROM fit) ORDER BY id
