-- Each gate in both directions.
CREATE VIEW season_gates AS
SELECT system_id, to_system_id FROM gates
UNION
SELECT to_system_id, system_id FROM gates
