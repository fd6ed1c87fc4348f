SELECT
    'too-large' AS code, bodies.thing_id AS entry_id,
    format('%s has %,d cities, and the limit is 50,000', bodies.name, count(*)) AS message,
    'split it into several bodies' AS hint
FROM cities JOIN bodies USING (body_id)
GROUP BY body_id HAVING count(*) > 50000
