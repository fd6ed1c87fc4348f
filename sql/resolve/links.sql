-- Follows every reference in :field to a thing of :kind, or failing that of :else_kind.
-- A thing in the season beats one that is not; then a link's page, an id, a name, an alias.
INSERT INTO links (entry_id, field, item, target_id, matches)
WITH
reference AS MATERIALIZED (
    SELECT entry_id, item, value, instr(raw, '[') > 0 AS is_link
    FROM members CROSS JOIN fields USING (entry_id)
    WHERE field = :field AND shape = 'reference'
),
-- `mars/oxide` is Oxide in the folder or on the body Mars, or a name with a slash in it.
spelt AS MATERIALIZED (
    SELECT DISTINCT
        value, is_link, replace(value, '/', '-') AS whole,
        substr(value, 1, instr(value, '/') - 1) AS scope, substr(value, instr(value, '/') + 1) AS tail
    FROM reference
),
candidate AS (
    SELECT
        spelt.value, spelt.is_link, target.entry_id,
        -- Two pages with one id are reported as that, and not again at every reference.
        iif(target.kind = 'city', target.entry_id, target.id) AS identity,
        rank() OVER (
            PARTITION BY spelt.value, spelt.is_link
            ORDER BY
                members.entry_id IS NULL,
                target.kind <> :kind,
                spelt.is_link AND form = 'page' AND stem_key = spelt.tail DESC,
                entry_keys.rank
        ) AS place
    FROM spelt
    CROSS JOIN entry_keys ON entry_keys.key IN (spelt.whole, spelt.tail)
    LEFT JOIN members USING (entry_id)
    CROSS JOIN entries AS target ON target.entry_id = coalesce(members.thing_id, entry_keys.entry_id)
    CROSS JOIN files USING (file_id)
    WHERE target.kind IN (:kind, :else_kind) AND NOT target.is_overlay
      AND (members.entry_id NOT NULL OR target.needs_body_folder IS NULL)
      AND (entry_keys.key = spelt.whole OR spelt.scope IN (target.kind, folder_keys ->> 0) OR EXISTS (
          SELECT 1 FROM members AS part
          JOIN links AS home ON (home.entry_id, home.field) = (part.entry_id, 'body')
          JOIN entry_keys AS body ON (body.entry_id, body.key) = (home.target_id, spelt.scope)
          WHERE part.thing_id = target.entry_id))
),
best AS MATERIALIZED (
    SELECT value, is_link, min(entry_id) AS target_id, count(DISTINCT identity) AS matches
    FROM candidate WHERE place = 1 GROUP BY value, is_link
)
SELECT entry_id, :field, item, iif(matches = 1, target_id, NULL), coalesce(matches, 0)
FROM reference LEFT JOIN best USING (value, is_link)
