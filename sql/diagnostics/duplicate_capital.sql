WITH capital AS (
    SELECT thing_id, name, body_id, first_value(thing_id) OVER (PARTITION BY body_id ORDER BY city_id) AS first_id
    FROM cities WHERE capital IS 1 AND body_id NOT NULL
)
SELECT
    'duplicate-capital' AS code, capital.thing_id AS entry_id, 'capital' AS field, first_id AS other_entry_id,
    format('%s and %s are both the capital of %s', capital.name, other.name, bodies.name) AS message,
    'keep `capital` on one of them' AS hint
FROM capital JOIN things AS other ON other.thing_id = first_id JOIN bodies USING (body_id)
WHERE capital.thing_id <> first_id
