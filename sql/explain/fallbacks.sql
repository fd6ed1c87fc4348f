-- Every value that a thing has without its being written: its fallbacks, and what it inherits.
WITH inherited (field, own, value, why) AS (
    SELECT 'economic_role', city.economic_role, body.economic_role, 'as ' || body.name
    FROM cities AS city JOIN season_bodies AS body USING (body_id) WHERE city.thing_id = :thing
    UNION ALL
    SELECT 'founding_age_years', city.founding_age_years, body.founding_age_years, 'as ' || body.name
    FROM cities AS city JOIN season_bodies AS body USING (body_id) WHERE city.thing_id = :thing
    UNION ALL
    SELECT 'body', (SELECT value FROM thing_fields WHERE thing_id = :thing AND field = 'body'), body_id, 'its folder is named after it'
    FROM cities WHERE thing_id = :thing
    UNION ALL
    SELECT 'world_tier', body.world_tier, system.world_tier, 'as ' || system.name
    FROM bodies AS body JOIN season_systems AS system USING (system_id) WHERE body.thing_id = :thing
    UNION ALL
    SELECT 'economic_tier', body.economic_tier, system.economic_tier, 'as ' || system.name
    FROM bodies AS body JOIN season_systems AS system USING (system_id) WHERE body.thing_id = :thing
    UNION ALL
    SELECT 'distribution_index', body.distribution_index, system.distribution_index, 'as ' || system.name
    FROM bodies AS body JOIN season_systems AS system USING (system_id) WHERE body.thing_id = :thing
    UNION ALL
    SELECT 'health', health, 1, 'the default' FROM corporations WHERE thing_id = :thing
)
SELECT field, iif(field = 'capital', 'true', value), why FROM fallbacks WHERE thing_id = :thing
UNION ALL
SELECT field, value, why FROM inherited WHERE own IS NULL AND value NOT NULL
ORDER BY field
