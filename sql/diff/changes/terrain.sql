-- Of the rasters that differ, only the first is named: the others follow from it.
WITH
    channels (channel, rank, grade, is_edited, what) AS (VALUES
        ('height', 1, 'breaking', 1, 'terrain'),
        ('water', 2, 'breaking', 0, 'seas, lakes or rivers'),
        ('biome', 3, 'rerouted', 0, 'biomes'),
        ('location', 4, 'rerouted', 0, 'provinces or locations'),
        ('override', 5, 'rerouted', 1, 'influences')),
    pair AS MATERIALIZED (
        SELECT old_id, new_id, now.name,
            (was.topology, was.width, was.height, was.radius_m, was.cell_width_mm, was.cell_height_mm,
                was.west_ndeg, was.south_ndeg, was.east_ndeg, was.north_ndeg)
            IS NOT (now.topology, now.width, now.height, now.radius_m, now.cell_width_mm, now.cell_height_mm,
                now.west_ndeg, now.south_ndeg, now.east_ndeg, now.north_ndeg) AS has_other_grid,
            changed('sea level', (was.sea_level_mm / 1000.0) || ' m', (now.sea_level_mm / 1000.0) || ' m') AS sea
        FROM plan_pairs JOIN old.bodies AS was ON was.plan_id = old_id JOIN new.bodies AS now ON now.plan_id = new_id
        WHERE differs),
    tiles AS (
        SELECT new_id, name, channel FROM (
            SELECT new_id, name, channel, tile_x, tile_y, blake3 FROM pair JOIN old.raster_tiles ON plan_id = old_id
            UNION ALL
            SELECT new_id, name, channel, tile_x, tile_y, blake3 FROM pair JOIN new.raster_tiles ON plan_id = new_id)
        WHERE new_id IN (SELECT new_id FROM pair WHERE NOT has_other_grid AND sea IS NULL)
        GROUP BY new_id, channel, tile_x, tile_y, blake3 HAVING count(*) = 1)
SELECT new_id, 'breaking', 1, format('The size or the extent of %s changed', name) FROM pair WHERE has_other_grid
UNION ALL
SELECT new_id, 'breaking', 1, format('%s: %s', name, sea) FROM pair WHERE sea NOT NULL
UNION ALL
SELECT new_id, grade, is_edited, format('The %s of %s changed', what, name)
FROM (SELECT new_id, name, grade, is_edited, what, min(rank) FROM tiles JOIN channels USING (channel) GROUP BY new_id)
