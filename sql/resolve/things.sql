-- Gives the cities (if :cities), or all the other things, their full ids, and marks duplicates.
INSERT INTO things (thing_id, kind, id, name, duplicate_of)
WITH named AS (
    SELECT
        entry.entry_id, entry.kind, entry.name, files.path, entry.tab, entry.line,
        -- An overlay's id is new when the thing was not known by it.
        coalesce((
            SELECT min(overlay.id) FROM members AS part JOIN entries AS overlay USING (entry_id)
            WHERE part.thing_id = entry.entry_id AND part.entry_id <> entry.entry_id
              AND NOT EXISTS (SELECT 1 FROM entry_keys WHERE entry_id = entry.entry_id AND key = slug(overlay.id))
        ), entry.id) AS id,
        CASE WHEN :cities THEN (
            SELECT min(body.id) FROM members AS part
            JOIN links ON (links.entry_id, links.field) = (part.entry_id, 'body')
            JOIN things AS body ON body.thing_id = links.target_id
            WHERE part.thing_id = entry.entry_id
        ) END AS body_id
    FROM members CROSS JOIN entries AS entry USING (entry_id) CROSS JOIN files USING (file_id)
    WHERE members.thing_id = members.entry_id AND (entry.kind = 'city') = :cities AND entry.id NOT NULL
)
SELECT
    entry_id, kind, coalesce(body_id || '/', '') || first_value(id) OVER namesakes, name,
    nullif(first_value(entry_id) OVER namesakes, entry_id)
FROM named
WINDOW namesakes AS (PARTITION BY kind, body_id, slug(id) ORDER BY path, tab, line)
