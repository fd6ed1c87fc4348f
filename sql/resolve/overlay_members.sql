-- An overlay's row becomes a part of its thing, if that thing is in the season.
UPDATE members SET thing_id = links.target_id
FROM links JOIN members AS target ON target.entry_id = links.target_id
WHERE (links.entry_id, links.field) = (members.entry_id, 'id') AND members.thing_id IS NULL
