WITH
wanted (field, kind, noun) AS (VALUES
    ('system', 'system', 'system'), ('gates', 'system', 'system'), ('body', 'body', 'body'),
    ('corporation', 'corporation', 'corporation'),
    ('headquarters', 'city', 'city or body'), ('headquarters', 'body', 'city or body')
),
broken AS MATERIALIZED (
    SELECT entry_id, field, item, value, raw
    FROM links CROSS JOIN members USING (entry_id) CROSS JOIN fields USING (entry_id, field, item)
    WHERE matches = 0 AND field <> 'id'
),
-- Looking for near misses compares with every name, so only the first few hundred get one.
advice AS MATERIALIZED (
    SELECT field, value, coalesce(
        (SELECT format('%s is a %s', min(name), min(kind)) FROM entry_keys JOIN things ON thing_id = entry_id WHERE key = spelt.value HAVING count(*)),
        (SELECT format('%s is read as prose: give it a `type`', min(path)) FROM files
         WHERE stem_key = spelt.value AND form = 'page' AND file_id NOT IN (SELECT file_id FROM entries) HAVING count(*)),
        (SELECT suggest(spelt.value, name) FROM things JOIN wanted USING (kind) WHERE wanted.field = spelt.field)
    ) AS hint
    FROM (SELECT DISTINCT field, value FROM broken ORDER BY field, value LIMIT 200) AS spelt
)
SELECT
    'unknown-reference' AS code, entry_id, field, item,
    format('no %s is called `%s`', (SELECT noun FROM wanted WHERE wanted.field = broken.field), raw) AS message,
    coalesce(hint, 'check the spelling, or add the name to the `aliases` of the thing that is meant') AS hint
FROM broken LEFT JOIN advice USING (field, value)
