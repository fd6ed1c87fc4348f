WITH pair AS MATERIALIZED (
    SELECT coalesce(new_id, old_id) AS id, coalesce(now.depth, was.depth) AS depth, old_id, new_id,
        was.name AS old_name, now.name, now.recipe,
        concat_ws(', ',
            changed('recipe', was.recipe, now.recipe),
            changed('height', ((was.top_mm - was.bottom_mm) / 1000.0) || ' m', ((now.top_mm - now.bottom_mm) / 1000.0) || ' m'),
            changed('passage', was.passage, now.passage),
            changed('boundary', was.boundary, now.boundary),
            changed('boss', iif(was.boss, 'yes', 'no'), iif(now.boss, 'yes', 'no'))) AS facts,
        was.seed <> now.seed AS is_rolled_anew,
        (SELECT has_other_rock FROM strate_pairs WHERE plan_id = new_id) AS has_other_rock
    FROM plan_pairs
    LEFT JOIN old.strates AS was ON was.plan_id = old_id
    LEFT JOIN new.strates AS now ON now.plan_id = new_id
    WHERE coalesce(new_id, old_id) LIKE 'strate/%'
)
SELECT id, 'additive', 1, format('Strate %d, %s, was added, from the recipe %s', depth, name, recipe) FROM pair WHERE old_id IS NULL
UNION ALL
SELECT id, 'breaking', 1, format('Strate %d, %s, was removed', depth, old_name) FROM pair WHERE new_id IS NULL
UNION ALL
SELECT id, 'cosmetic', NOT has_other_rock, format('Strate %d, %s, is now called %s', depth, old_name, name) FROM pair WHERE old_name <> name
UNION ALL
SELECT id, 'breaking', is_rolled_anew OR facts <> '',
    format('Strate %d, %s, %s%s', depth, name, iif(is_rolled_anew, 'was rolled anew', 'has other rock'), iif(facts = '', '', ': ' || facts))
FROM pair WHERE has_other_rock
