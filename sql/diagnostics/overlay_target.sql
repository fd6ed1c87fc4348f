WITH lost AS (
    SELECT entry_id, matches, kind, coalesce(id, name) AS called, row_number() OVER (ORDER BY id, name) AS place
    FROM links CROSS JOIN entries USING (entry_id)
    WHERE field = 'id' AND matches <> 1 AND coalesce(id, name) NOT NULL
)
SELECT
    'unknown-reference' AS code, entry_id,
    format('this row of an overlay adds to nothing: no %s is called `%s`', coalesce(kind, 'thing'), called) AS message,
    iif(place > 200, 'an overlay only adds to things that are defined elsewhere', (
        SELECT suggest(called, things.name) FROM things WHERE things.kind = coalesce(lost.kind, things.kind))) AS hint
FROM lost WHERE matches = 0
UNION ALL
SELECT
    'ambiguous-reference', entry_id, format('this row of an overlay fits %d things called `%s`', matches, called),
    'write a full id, as in `city/mars/oxide`, or add a column such as `body` or `lat` that tells them apart'
FROM lost WHERE matches > 1
