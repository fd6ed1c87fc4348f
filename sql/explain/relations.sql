-- The things that refer to a thing, by topic, the largest first.
SELECT topic, name FROM (
    SELECT 'bodies' AS topic, body.name, body.population
    FROM systems JOIN season_bodies AS body USING (system_id) WHERE systems.thing_id = :thing
    UNION ALL
    SELECT 'gates to', other.name, 0
    FROM systems JOIN season_gates USING (system_id) JOIN systems AS other ON other.system_id = to_system_id
    WHERE systems.thing_id = :thing
    UNION ALL
    SELECT 'cities', city.name, city.population
    FROM bodies JOIN cities AS city USING (body_id) WHERE bodies.thing_id = :thing
    UNION ALL
    SELECT 'owns', city.name, city.population
    FROM corporations JOIN cities AS city USING (corporation_id) WHERE corporations.thing_id = :thing
    UNION ALL
    SELECT 'seat of', corporation.name, 0
    FROM cities JOIN season_corporations AS corporation ON headquarters = city_id WHERE cities.thing_id = :thing
)
ORDER BY topic, population DESC, name
