-- Finds the thing that each row of an overlay adds to, by the row's id or else its name.
-- Among namesakes it takes the one whose kind has the row's fields and whose values agree with it.
INSERT INTO links (entry_id, field, item, target_id, matches)
WITH
candidate AS (
    SELECT
        overlay.entry_id, target.entry_id AS target_id,
        rank() OVER (
            PARTITION BY overlay.entry_id
            ORDER BY
                target.entry_id NOT IN (SELECT entry_id FROM members),
                (SELECT count(*) FROM fields AS given
                 LEFT JOIN fields AS had
                   ON (had.entry_id, had.field, had.item) = (target.entry_id, given.field, given.item)
                 WHERE given.entry_id = overlay.entry_id AND given.shape NOT IN ('unknown', 'blank')
                   AND (given.shape = 'number' AND had.value <> given.value
                        OR (target.kind, given.field) NOT IN (SELECT kind, field FROM kind_fields))),
                wanted.rank, known.rank
        ) AS place
    FROM members
    CROSS JOIN entries AS overlay USING (entry_id)
    CROSS JOIN entry_keys AS wanted ON wanted.entry_id = overlay.entry_id AND wanted.rank < 2
    CROSS JOIN entry_keys AS known ON known.key = wanted.key
    CROSS JOIN entries AS target ON target.entry_id = known.entry_id
    WHERE members.thing_id IS NULL AND NOT target.is_overlay
      AND target.kind = coalesce(overlay.kind, target.kind)
      AND (target.needs_body_folder IS NULL OR target.entry_id IN (SELECT entry_id FROM members))
      AND NOT EXISTS (
          SELECT 1 FROM links AS said JOIN links AS home USING (field)
          WHERE field = 'body' AND said.entry_id = overlay.entry_id AND home.entry_id = target.entry_id
            AND said.target_id <> home.target_id)
),
best AS MATERIALIZED (
    SELECT entry_id, min(target_id) AS target_id, count(DISTINCT target_id) AS matches
    FROM candidate WHERE place = 1 GROUP BY entry_id
)
SELECT entry_id, 'id', 0, iif(matches = 1, target_id, NULL), coalesce(matches, 0)
FROM members LEFT JOIN best USING (entry_id)
WHERE thing_id IS NULL
