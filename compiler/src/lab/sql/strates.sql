SELECT json_object(
    'depth', depth, 'name', name, 'recipe', recipe, 'top', top_mm / 1000.0, 'bottom', bottom_mm / 1000.0,
    'passage', passage, 'boss', json(iif(boss, 'true', 'false')))
FROM strates ORDER BY depth
