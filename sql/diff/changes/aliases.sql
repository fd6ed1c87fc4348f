-- Names that come or go with their thing, or with its renaming, are reported there.
WITH
    was AS MATERIALIZED (SELECT kind || '/' || id AS id, name FROM old.names),
    now AS MATERIALIZED (SELECT kind || '/' || id AS id, name FROM new.names),
    own AS (
        SELECT 'body/' || body_id, name FROM old.system_bodies UNION SELECT 'body/' || body_id, name FROM new.system_bodies
        UNION SELECT 'system/' || system_id, name FROM old.systems UNION SELECT 'system/' || system_id, name FROM new.systems)
SELECT id, 'cosmetic', 1, format('%s is %s an alias of %s', name, iif(was.id IS NULL, 'now', 'no longer'), id)
FROM was FULL JOIN now USING (id, name)
WHERE (was.id IS NULL OR now.id IS NULL) AND (id, name) NOT IN own AND id IN (SELECT id FROM was) AND id IN (SELECT id FROM now)
