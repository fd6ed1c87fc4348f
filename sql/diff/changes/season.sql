-- Each statement in this folder gives: id, grade, whether it was edited or followed, summary.
WITH settings (path, grade, what) AS (VALUES
    ('$.title', 'cosmetic', 'The season''s title'),
    ('$.season', 'cosmetic', 'The season''s name'),
    ('$.world_seed', 'cosmetic', 'The world seed'),
    ('$.seed', 'cosmetic', 'The seed of the strates'),
    ('$.player', 'rerouted', 'The player'),
    ('$.evaluator', 'breaking', 'The evaluator')
)
SELECT 'season', grade, 1,
    format('%s changed from %s to %s', what, coalesce(was.json ->> path, 'none'), coalesce(now.json ->> path, 'none'))
FROM settings, old.manifest AS was, new.manifest AS now
WHERE was.json ->> path IS NOT now.json ->> path
