-- A road is known by its cells and its class, so that renaming a city changes none.
WITH legs AS (
    SELECT new_id, sum(side) AS side FROM (
        SELECT new_id, class, path, -1 AS side FROM plan_pairs JOIN old.roads ON plan_id = old_id WHERE differs AND new_id NOT NULL
        UNION ALL
        SELECT new_id, class, path, 1 FROM plan_pairs JOIN new.roads ON plan_id = new_id WHERE differs AND old_id NOT NULL)
    GROUP BY new_id, class, path HAVING sum(side) <> 0
)
SELECT new_id, 'rerouted', 0, format('The roads of %s changed: %d laid, %d gone', name, sum(side > 0), sum(side < 0))
FROM legs JOIN new.bodies ON plan_id = new_id GROUP BY new_id
