-- Keeps only the heightmaps of the bodies in a JSON list.
DELETE FROM atlas_body_heightmaps WHERE rowid IN (
    SELECT rowid FROM atlas_body_heightmaps WHERE body_id NOT IN (SELECT value FROM json_each(?)))
