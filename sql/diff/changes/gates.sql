SELECT 'system/' || system_id, iif(was.plan_id IS NULL, 'additive', 'rerouted'), 1,
    format('The gate between %s and %s was %s', system_id, to_system_id, iif(was.plan_id IS NULL, 'opened', 'closed'))
FROM old.gates AS was FULL JOIN new.gates AS now USING (system_id, to_system_id)
WHERE (was.plan_id IS NULL OR now.plan_id IS NULL) AND system_id < to_system_id
