-- The things that :id may mean, best first: `body/mars`, a bare `mars` or `mars/oxide`.
SELECT thing_id, kind, kind || '/' || id AS id, name FROM (
    SELECT *, 0 AS rank FROM things WHERE kind = substr(:id, 1, instr(:id, '/') - 1) AND id = substr(:id, instr(:id, '/') + 1)
    UNION ALL
    SELECT *, 1 + (kind <> 'body') FROM things WHERE kind IN ('body', 'city', 'corporation', 'system') AND id = :id
) AS thing
WHERE duplicate_of IS NULL
-- Of a body and a system with one id, the one that has the field.
ORDER BY EXISTS (SELECT 1 FROM kind_fields WHERE kind = thing.kind AND field = :field) DESC, rank, kind
