-- What the atlas planner is told of each city.
SELECT
    season_cities.*,
    cities.founding_age_years IS NULL AS has_body_age,
    season_corporations.health AS owner_health
FROM season_cities
JOIN cities USING (city_id)
LEFT JOIN season_corporations ON season_corporations.corporation_id = season_cities.corporation_id
ORDER BY season_cities.city_id
