INSERT INTO cities (
    city_id, name, population, capital, economic_role, founding_age_years, corporation_id,
    faction, archetype, setting, site, lat, lon, x_km, y_km, body_id, thing_id
)
SELECT
    id, name,
    max(value) FILTER (WHERE field = 'population'),
    max(value) FILTER (WHERE field = 'capital'),
    max(value) FILTER (WHERE field = 'economic_role'),
    max(value) FILTER (WHERE field = 'founding_age_years'),
    max(value) FILTER (WHERE field = 'corporation'),
    max(value) FILTER (WHERE field = 'faction'),
    max(value) FILTER (WHERE field = 'archetype'),
    max(value) FILTER (WHERE field = 'setting'),
    max(value) FILTER (WHERE field = 'site'),
    max(value) FILTER (WHERE field = 'lat'),
    max(value) FILTER (WHERE field = 'lon'),
    max(value) FILTER (WHERE field = 'x_km'),
    max(value) FILTER (WHERE field = 'y_km'),
    nullif(substr(id, 1, instr(id, '/') - 1), ''),
    thing_id
FROM things JOIN thing_fields USING (thing_id)
WHERE kind = 'city' AND duplicate_of IS NULL AND shape <> 'unknown'
GROUP BY id
