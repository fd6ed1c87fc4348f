-- A season need not exist yet, but a name of another pattern would sort anywhere.
WITH bound AS (
    SELECT entry_id, 'from_season' AS field, from_season AS name FROM entries WHERE from_season NOT NULL AND NOT is_draft
    UNION ALL
    SELECT entry_id, 'until_season', until_season FROM entries WHERE until_season NOT NULL AND NOT is_draft
),
season AS (SELECT listed.value AS name FROM ingest_state AS state, json_each(state.value) AS listed WHERE state.key = 'seasons')
SELECT
    'unknown-season' AS code, entry_id, field, format('`%s` is not named like any season', name) AS message,
    (SELECT suggest(bound.name, season.name) FROM season) AS hint
FROM bound
WHERE season_pattern(name) <> '' AND EXISTS (SELECT 1 FROM season)
  AND season_pattern(name) NOT IN (SELECT season_pattern(name) FROM season)
