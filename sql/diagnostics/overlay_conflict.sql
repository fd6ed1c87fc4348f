-- An overlay adds; it never replaces. Its `name` and `id` only say which thing it adds to.
SELECT
    'overlay-conflict' AS code, given.entry_id, given.field, had.entry_id AS other_entry_id,
    format('%s already has the %s `%s`, and this overlay gives `%s`', things.name, given.field, had.raw, given.raw) AS message,
    'remove one of the two values' AS hint
FROM members AS overlay
CROSS JOIN thing_fields AS given USING (entry_id, thing_id)
CROSS JOIN thing_fields AS had USING (thing_id, field)
CROSS JOIN things USING (thing_id)
WHERE overlay.entry_id <> overlay.thing_id AND had.value <> given.value AND given.shape <> 'unknown'
  AND given.field NOT IN ('name', 'type', 'tags', 'aliases', 'gates', 'draft', 'from_season', 'until_season')
  AND (had.entry_id = had.thing_id OR had.raw < given.raw)
  AND (given.field <> 'id' OR had.entry_id = had.thing_id AND things.id <> (SELECT id FROM entries WHERE entry_id = had.entry_id)
       AND things.id NOT LIKE '%/' || (SELECT id FROM entries WHERE entry_id = had.entry_id))
