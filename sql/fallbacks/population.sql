INSERT INTO fallbacks (thing_id, field, value, why)
SELECT body.thing_id, 'population', CAST(total(city.population) AS INTEGER), 'the sum of its cities'
FROM bodies AS body JOIN cities AS city USING (body_id)
WHERE body.population IS NULL
GROUP BY body_id
