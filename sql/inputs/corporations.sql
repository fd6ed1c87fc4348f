SELECT corporation_id, name, headquarters, CAST(round(health * 1000) AS INTEGER) AS health_permille
FROM season_corporations ORDER BY corporation_id
