-- A value that is written but unreadable has an error of its own.
SELECT
    code, thing_id AS entry_id, field,
    iif(written IS NULL,
        format('%s has no %s, so %s is assumed: %s', name, field,
            iif(suggested = round(suggested), CAST(suggested AS INTEGER), suggested), why),
        format('the role `%s` of %s is read as `%s`', written, name, suggested)) AS message
FROM gaps JOIN things USING (thing_id)
WHERE written NOT NULL OR NOT EXISTS (
    SELECT 1 FROM thing_fields WHERE thing_id = gaps.thing_id AND field = gaps.field AND shape <> 'blank')
