SELECT system_id, name, world_tier, economic_tier, distribution_index FROM season_systems ORDER BY system_id
