-- The corporations. One that is seated on a body has its headquarters in that body's capital,
-- which on a body without cities is the first generated settlement.
CREATE VIEW season_corporations AS
SELECT
    corporation_id, name,
    coalesce(
        headquarters_city_id,
        (SELECT min(city_id) FROM cities
         WHERE body_id = headquarters_body_id
           AND (capital IS 1 OR EXISTS (SELECT 1 FROM fallbacks WHERE thing_id = cities.thing_id AND field = 'capital'))),
        (SELECT body_id || '/~1' FROM bodies WHERE body_id = headquarters_body_id AND population > 0)
    ) AS headquarters,
    coalesce(health, 1.0) AS health,
    thing_id
FROM corporations
