-- The cities with their fallbacks. `capital` is as authored, and `is_capital` adds the fallback.
CREATE VIEW season_cities AS
SELECT
    city.city_id, city.body_id, substr(city.city_id, length(city.body_id) + 2) AS local_id,
    city.name, city.population,
    coalesce(city.economic_role, body.economic_role) AS economic_role,
    coalesce(city.founding_age_years, body.founding_age_years, age.value) AS founding_age_years,
    city.capital IS 1 AS capital,
    city.capital IS 1 OR largest.value IS 1 AS is_capital,
    city.corporation_id,
    city.city_id IN (SELECT headquarters FROM season_corporations WHERE headquarters NOT NULL) AS is_headquarters,
    city.faction, city.archetype, city.setting, city.site, city.lat, city.lon, city.x_km, city.y_km,
    city.thing_id
FROM cities AS city
JOIN bodies AS body USING (body_id)
LEFT JOIN fallbacks AS age ON (age.thing_id, age.field) = (body.thing_id, 'founding_age_years')
LEFT JOIN fallbacks AS largest ON (largest.thing_id, largest.field) = (city.thing_id, 'capital')
