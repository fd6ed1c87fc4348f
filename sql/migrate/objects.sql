-- What a migration can change. Views are made anew, and the history is refinery's.
SELECT type, name, sql FROM sqlite_schema
WHERE type <> 'view' AND name NOT GLOB 'sqlite_*' AND name <> 'refinery_schema_history'
