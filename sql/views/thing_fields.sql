-- Every field of every thing in the season, with choices and references resolved.
CREATE VIEW thing_fields AS
SELECT
    members.thing_id, fields.entry_id, fields.field, fields.item, fields.shape, fields.raw,
    CASE fields.shape
        WHEN 'choice' THEN (
            SELECT value FROM spellings WHERE field = fields.field AND spelling = fields.value)
        WHEN 'reference' THEN (
            SELECT target.id FROM links JOIN things AS target ON target.thing_id = links.target_id
            WHERE (links.entry_id, links.field, links.item) = (fields.entry_id, fields.field, fields.item))
        ELSE fields.value
    END AS value
FROM members JOIN fields USING (entry_id)
