SELECT system_id, to_system_id FROM season_gates ORDER BY system_id, to_system_id
