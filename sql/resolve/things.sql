-- Gives the cities (if :cities), or all the other things, their full ids.
INSERT INTO things (thing_id, kind, id, name)
SELECT
    entry.entry_id, entry.kind,
    coalesce(CASE WHEN :cities THEN (
        SELECT min(body.id) || '/' FROM members AS part
        JOIN links ON (links.entry_id, links.field) = (part.entry_id, 'body')
        JOIN things AS body ON body.thing_id = links.target_id
        WHERE part.thing_id = entry.entry_id
    ) END, '') || coalesce(renamed.id, entry.id),
    entry.name
FROM members CROSS JOIN entries AS entry USING (entry_id)
-- An overlay's id is new when the thing was not known by it.
LEFT JOIN (
    SELECT thing_id, min(overlay.id) AS id FROM members CROSS JOIN entries AS overlay USING (entry_id)
    WHERE thing_id <> entry_id
      AND NOT EXISTS (SELECT 1 FROM entry_keys WHERE entry_id = thing_id AND key = slug(overlay.id))
    GROUP BY thing_id
) AS renamed USING (thing_id)
WHERE members.thing_id = members.entry_id AND (entry.kind = 'city') = :cities AND entry.id NOT NULL
