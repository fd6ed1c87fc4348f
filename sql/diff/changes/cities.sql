WITH sites (site, words) AS (VALUES
    ('pinned', 'a pinned place'), ('synthetic', 'open land'), ('orbital', 'an orbit'), ('confluence', 'a confluence'),
    ('harbor', 'a harbor'), ('pass', 'a pass'), ('plain', 'a plain'), ('resource', 'a deposit'),
    ('defensible', 'a defensible site'), ('barrier', 'a barrier')
), pair AS MATERIALIZED (
    SELECT
        'city/' || coalesce(now.settlement_id, was.settlement_id) AS id,
        old_row, new_row, was.name AS old_name, now.name, has_other_streets, moved_m,
        was.settlement_id AS old_id, now.population,
        (SELECT name FROM new.bodies WHERE plan_id = pair.plan_id) AS body,
        coalesce(now.settlement_id, was.settlement_id) NOT LIKE '%/~%' AS is_authored,
        substr(was.settlement_id, length(was.body_id) + 1) <> substr(now.settlement_id, length(now.body_id) + 1) AS has_other_id,
        (was.lat_udeg, was.lon_udeg) IS NOT (now.lat_udeg, now.lon_udeg) AS has_moved,
        was.bearing_deg <> now.bearing_deg AS has_turned,
        'pinned' IN (was.placement, now.placement) AS is_pinned,
        (SELECT words FROM sites WHERE site = coalesce(nullif(was.placement, 'matched'), was.site)) AS old_site,
        (SELECT words FROM sites WHERE site = coalesce(nullif(now.placement, 'matched'), now.site)) AS site,
        concat_ws(', ',
            changed('population', format('%,d', was.population), format('%,d', now.population)),
            changed('age', was.founding_age_years, now.founding_age_years),
            changed('setting', was.setting, now.setting),
            changed('pattern', was.settlement_pattern, now.settlement_pattern)) AS labels,
        concat_ws(', ',
            changed('role', was.economic_role, now.economic_role),
            changed('owner', was.owner, now.owner),
            changed('faction', was.faction, now.faction)) AS holders,
        concat_ws(', ',
            changed('archetype', was.archetype, now.archetype),
            changed('capital', iif(was.capital, 'yes', 'no'), iif(now.capital, 'yes', 'no')),
            changed('class', was.class, now.class),
            iif(was.body_id = now.body_id, changed('anchor', was.anchor, now.anchor), NULL),
            changed('world tier', was.world_tier, now.world_tier),
            changed('economic tier', was.economic_tier, now.economic_tier),
            changed('distribution', was.distribution_index, now.distribution_index),
            changed('elevation', was.elevation, now.elevation)) AS standing
    FROM city_pairs AS pair
    LEFT JOIN old.settlements AS was ON was.rowid = old_row
    LEFT JOIN new.settlements AS now ON now.rowid = new_row
), kept AS (
    SELECT *, is_authored AND (is_pinned OR labels <> '' OR holders <> '') AS is_edited
    FROM pair WHERE old_row NOT NULL AND new_row NOT NULL
)
SELECT id, 'additive', is_authored, format('%s was founded on %s, at %s, with %,d people', name, body, site, population)
FROM pair WHERE old_row IS NULL
UNION ALL
SELECT id, 'breaking', is_authored, format('%s was removed from %s', old_name, body) FROM pair WHERE new_row IS NULL
UNION ALL
SELECT id, 'cosmetic', is_authored, format('%s is now called %s%s', old_name, name, iif(has_other_id, format(' (its id was %s)', old_id), ''))
FROM kept WHERE old_name <> name OR has_other_id
UNION ALL
SELECT id, 'breaking', is_edited, format('%s moved%s%s', name,
    CASE WHEN moved_m >= 9500 THEN format(' %,d km', round(moved_m / 1000)) WHEN moved_m NOT NULL THEN format(' %,d m', round(moved_m)) END,
    iif(old_site = site, '', format('%s from %s to %s', iif(moved_m IS NULL, '', ','), old_site, site)))
FROM kept WHERE has_moved
UNION ALL
SELECT id, 'breaking', is_edited, format('%s was %s', name, iif(has_other_streets, 'laid out anew', 'turned'))
FROM kept WHERE has_other_streets OR (has_turned AND NOT has_moved)
UNION ALL
SELECT id, 'cosmetic', is_authored, format('%s: %s', name, labels) FROM kept WHERE labels <> ''
UNION ALL
SELECT id, 'rerouted', is_authored, format('%s: %s', name, holders) FROM kept WHERE holders <> ''
UNION ALL
SELECT id, 'rerouted', 0, format('%s: %s', name, standing) FROM kept WHERE standing <> ''
