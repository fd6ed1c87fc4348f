-- Of things whose ids differ at most in case or punctuation, all but the first are duplicates.
WITH
keyed AS MATERIALIZED (
    SELECT thing_id, kind || '/' || substr(id, 1, instr(id, '/')) || slug(substr(id, instr(id, '/') + 1)) AS key
    FROM things WHERE (kind = 'city') = :cities
),
clash AS (
    SELECT thing_id, first_value(thing_id) OVER (PARTITION BY key ORDER BY path, tab, line) AS first_id
    FROM keyed CROSS JOIN entries ON entry_id = thing_id CROSS JOIN files USING (file_id)
    WHERE key IN (SELECT key FROM keyed GROUP BY key HAVING count(*) > 1)
)
UPDATE things SET duplicate_of = first_id, id = (SELECT id FROM things WHERE thing_id = first_id)
FROM clash WHERE things.thing_id = clash.thing_id AND first_id <> clash.thing_id
