INSERT INTO fallbacks (thing_id, field, value, why)
SELECT
    (SELECT thing_id FROM cities WHERE body_id = body.body_id ORDER BY population DESC, city_id LIMIT 1),
    'capital', 1, 'the largest city of ' || name
FROM bodies AS body
WHERE EXISTS (SELECT 1 FROM cities WHERE body_id = body.body_id)
  AND body_id NOT IN (SELECT body_id FROM cities WHERE capital IS 1 AND body_id NOT NULL)
