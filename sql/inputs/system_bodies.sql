SELECT body_id, name, system_id FROM season_bodies ORDER BY body_id
