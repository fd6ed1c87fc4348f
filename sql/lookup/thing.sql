-- The things that :id may mean: `body/mars`, or a bare `mars` or `mars/oxide`.
SELECT thing_id, kind || '/' || id FROM (
    SELECT *, 0 AS rank FROM things WHERE kind = substr(:id, 1, instr(:id, '/') - 1) AND id = substr(:id, instr(:id, '/') + 1)
    UNION ALL
    SELECT *, 1 + (kind <> 'body') FROM things WHERE kind IN ('body', 'city', 'corporation', 'system') AND id = :id
)
WHERE duplicate_of IS NULL
-- Of a body and a system with one id, the one that has the field.
ORDER BY (kind, :field) IN (SELECT kind, field FROM kind_fields) IS 1 DESC, rank, kind
