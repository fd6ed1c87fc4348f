-- A gate may lead to a system that is yet to come, and a body takes its cities with it.
SELECT
    'unknown-reference' AS code, links.entry_id, field, item,
    format('the %s %s is %s', target.kind, target.name, iif(target.is_draft, 'a draft', 'not in this season')) AS message,
    'bring it into the season, or leave out what refers to it' AS hint
FROM links CROSS JOIN members USING (entry_id) CROSS JOIN entries AS target ON target.entry_id = target_id
WHERE field NOT IN ('gates', 'body', 'id') AND target_id NOT IN (SELECT entry_id FROM members)
UNION ALL
SELECT
    'left-out', target_id, iif(body.is_draft, 'draft', NULL), 0,
    format('%s is %s, so %s left out with it', body.name, iif(body.is_draft, 'a draft', 'not in this season'),
        iif(count(*) = 1, 'its city is', format('its %d cities are', count(*)))),
    NULL
FROM links CROSS JOIN entries AS body ON body.entry_id = target_id CROSS JOIN entries AS city ON city.entry_id = links.entry_id
WHERE field = 'body' AND target_id NOT IN (SELECT entry_id FROM members) AND NOT city.is_overlay
GROUP BY target_id
