-- A system's tiers follow its population. An empty body that is its own system is not reported,
-- and nor is one that is so only because its `system` names nothing.
INSERT INTO fallbacks (thing_id, field, value, why, code)
WITH
census AS MATERIALIZED (
    SELECT
        coalesce(system_id, body_id) AS system_id,
        CAST(total(coalesce(population, fallbacks.value)) AS INTEGER) AS people
    FROM bodies LEFT JOIN fallbacks ON (fallbacks.thing_id, field) = (bodies.thing_id, 'population')
    GROUP BY 1
),
system AS MATERIALIZED (
    SELECT
        system.*, tier.world_tier AS world_tier_by_people, tier.economic_tier AS economic_tier_by_people,
        format('its system has %,d people', coalesce(people, 0)) AS why,
        CASE
            WHEN system_id IN (SELECT system_id FROM systems) THEN 'missing-economy'
            WHEN people > 0 AND NOT EXISTS (
                SELECT 1 FROM thing_fields WHERE thing_id = system.thing_id AND field = 'system' AND shape <> 'blank'
            ) THEN 'missing-economy'
        END AS code
    FROM season_systems AS system
    LEFT JOIN census USING (system_id)
    JOIN population_tiers AS tier ON least_population = (
        SELECT max(least_population) FROM population_tiers WHERE least_population <= coalesce(people, 0))
)
SELECT thing_id, 'world_tier', world_tier_by_people, why, code FROM system WHERE world_tier IS NULL
UNION ALL
SELECT thing_id, 'economic_tier', economic_tier_by_people, why, code FROM system WHERE economic_tier IS NULL
UNION ALL
SELECT thing_id, 'distribution_index', 'moderate', 'the middle of the range', code
FROM system WHERE distribution_index IS NULL
