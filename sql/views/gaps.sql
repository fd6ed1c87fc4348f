-- What `seasonc fix` can mend: reported fallbacks, and roles that are spelt loosely.
CREATE VIEW gaps AS
SELECT thing_id, code, field, NULL AS written, value AS suggested, why
FROM fallbacks WHERE code <> 'generated-terrain'
UNION ALL
SELECT thing_id, 'loose-spelling', field, min(raw), value, 'the rule tables spell it so'
FROM thing_fields
WHERE field = 'economic_role' AND shape = 'choice' AND raw <> value AND thing_id NOT NULL
  -- An overlay that spells it well mends a workbook, which is never rewritten.
  AND NOT EXISTS (
    SELECT 1 FROM members JOIN fields AS other USING (entry_id)
    WHERE members.thing_id = thing_fields.thing_id
      AND other.field = 'economic_role' AND other.raw = thing_fields.value)
GROUP BY thing_id
