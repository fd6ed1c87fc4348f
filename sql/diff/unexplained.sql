-- A plan that differs is never passed over in silence. The parameter lists the plans that have a change.
SELECT new_id, 'rerouted', 0, format('Details of %s followed', coalesce((SELECT name FROM new.bodies WHERE plan_id = new_id), new_id))
FROM plan_pairs
WHERE differs AND new_id LIKE 'body/%' AND new_id NOT IN (SELECT value FROM json_each(?))
