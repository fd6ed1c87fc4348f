INSERT OR REPLACE INTO atlas_body_heightmaps (
    body_id, width, height, topology, cell_width_m, cell_height_m, south_latitude, north_latitude,
    west_longitude, voids_filled, assumed, source_blake3, data_blake3, data
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
