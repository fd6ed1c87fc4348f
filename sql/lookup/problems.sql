SELECT diagnostic, kind || '/' || id
FROM problems LEFT JOIN members USING (entry_id) LEFT JOIN things USING (thing_id)
WHERE problems.entry_id IS NULL OR members.entry_id NOT NULL
