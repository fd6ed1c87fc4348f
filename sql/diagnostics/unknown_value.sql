SELECT
    'unknown-value' AS code, entry_id, field, format('`%s` is not a known %s', raw, field) AS message,
    (SELECT suggest(fields.value, spellings.value) FROM spellings WHERE spellings.field = fields.field) AS hint
FROM fields
WHERE shape = 'choice'
  AND NOT EXISTS (SELECT 1 FROM spellings WHERE spellings.field = fields.field AND spelling = fields.value)
  AND entry_id IN (SELECT entry_id FROM members)
UNION ALL
SELECT
    'unknown-value', thing_id, 'settlement_wave', format('there is no settlement wave %d', settlement_wave),
    (SELECT 'use one of ' || group_concat(wave, ', ' ORDER BY wave) FROM settlement_waves)
FROM bodies WHERE settlement_wave NOT IN (SELECT wave FROM settlement_waves)
