INSERT INTO system_economy (system_id, economic_tier, distribution_index)
SELECT
    system_id,
    max(value) FILTER (WHERE field = 'economic_tier'),
    max(value) FILTER (WHERE field = 'distribution_index')
FROM systems JOIN thing_fields USING (thing_id)
GROUP BY system_id
