SELECT 'heightmap-assumption' AS code, thing_id AS entry_id, 'heightmap' AS field, name || ': ' || assumed AS message
FROM atlas_body_heightmaps JOIN bodies USING (body_id) WHERE assumed NOT NULL
UNION ALL
SELECT 'heightmap-assumption', thing_id, 'heightmap', format('%s: cells without data were interpolated, %,d in all', name, voids_filled)
FROM atlas_body_heightmaps JOIN bodies USING (body_id) WHERE voids_filled > 0
