-- Each body's heightmap, the fields that describe it, and the hash of what was decoded last.
-- A body with an unreadable description is passed over, since that is reported already.
SELECT
    body.body_id, body.heightmap, map.source_blake3,
    (SELECT min(path) FROM thing_fields JOIN entries USING (entry_id) JOIN files USING (file_id)
     WHERE thing_id = body.thing_id AND field = 'heightmap' AND shape = 'text') AS written_in,
    body.topology, body.body_radius_km, body.cell_size_m, body.south_latitude, body.north_latitude,
    body.west_longitude, body.heightmap_size, body.heightmap_encoding, body.lowest_code_m, body.highest_code_m
FROM bodies AS body LEFT JOIN atlas_body_heightmaps AS map USING (body_id)
WHERE body.heightmap NOT NULL AND NOT EXISTS (
    SELECT 1 FROM thing_fields
    WHERE thing_id = body.thing_id AND shape <> 'blank' AND value IS NULL AND field IN (
        'topology', 'cell_size_m', 'latitude_band', 'heightmap_size', 'heightmap_encoding', 'height_range_m'))
