-- The systems with their fallbacks. A body without a system is one of its own.
CREATE VIEW season_systems AS
SELECT
    system_id, name,
    coalesce(world_tier, (
        SELECT value FROM fallbacks WHERE thing_id = system.thing_id AND field = 'world_tier')) AS world_tier,
    coalesce(economic_tier, (
        SELECT value FROM fallbacks WHERE thing_id = system.thing_id AND field = 'economic_tier')) AS economic_tier,
    coalesce(distribution_index, (
        SELECT value FROM fallbacks WHERE thing_id = system.thing_id AND field = 'distribution_index')) AS distribution_index,
    thing_id
FROM (
    SELECT system_id, name, world_tier, economic_tier, distribution_index, thing_id
    FROM systems JOIN system_economy USING (system_id)
    UNION ALL
    SELECT body_id, name, world_tier, economic_tier, distribution_index, thing_id
    FROM bodies WHERE system_id IS NULL AND body_id NOT IN (SELECT system_id FROM systems)
) AS system
