SELECT
    'ambiguous-reference' AS code, entry_id, field, item, format('`%s` fits %d things', raw, matches) AS message,
    (SELECT 'write the id of one: ' || group_concat(id, ', ') FROM (
        SELECT DISTINCT things.id FROM entry_keys JOIN members USING (entry_id) JOIN things USING (thing_id)
        WHERE key = substr(fields.value, instr(fields.value, '/') + 1) ORDER BY things.id LIMIT 8)) AS hint
FROM links CROSS JOIN members USING (entry_id) CROSS JOIN fields USING (entry_id, field, item)
WHERE matches > 1 AND field <> 'id'
