SELECT json_object(
    'id', body_id, 'name', bodies.name, 'class', planet_class, 'system', systems.name,
    'hasSurface', json(iif(width > 0, 'true', 'false')))
FROM bodies JOIN system_bodies USING (body_id) JOIN systems USING (system_id)
ORDER BY systems.name, bodies.name
