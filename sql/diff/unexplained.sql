-- A plan that differs is never passed over in silence.
SELECT new_id, 'rerouted', 0, format('Details of %s followed', coalesce((SELECT name FROM new.bodies WHERE plan_id = new_id), new_id))
FROM plan_pairs
WHERE differs AND new_id LIKE 'body/%' AND NOT EXISTS (
    SELECT 1 FROM json_each(?) WHERE value = new_id OR instr(value, 'city/' || substr(new_id, 6) || '/') = 1)
