WITH missing (thing_id, field, reason, hint) AS (
    SELECT thing_id, 'planet_class', '', (SELECT suggest('', value) FROM spellings WHERE field = 'planet_class')
    FROM bodies WHERE planet_class IS NULL
    UNION ALL
    SELECT thing_id, 'economic_role', ', which an inhabited body needs',
        (SELECT suggest('', value) FROM spellings WHERE field = 'economic_role')
    FROM inhabited_bodies JOIN bodies USING (body_id, thing_id) WHERE economic_role IS NULL
    UNION ALL
    SELECT thing_id, 'founding_age_years', ', which an inhabited body needs',
        'write how many years ago it was settled, or give a `settlement_wave` to roll that from'
    FROM inhabited_bodies JOIN bodies USING (body_id, thing_id)
    WHERE founding_age_years IS NULL AND settlement_wave IS NULL
    UNION ALL
    SELECT thing_id, 'body', '', 'name its body, or move it into a folder named after that body'
    FROM cities WHERE body_id IS NULL
    UNION ALL
    SELECT thing_id, 'population', '', 'write how many people live there, or mark it `draft: true`'
    FROM cities WHERE population IS NULL
    UNION ALL
    SELECT thing_id, iif(lat IS NULL, 'lat', 'lon'), ', though it has half a pin', 'give both `lat` and `lon`, or neither'
    FROM cities WHERE (lat IS NULL) <> (lon IS NULL)
    UNION ALL
    SELECT thing_id, iif(x_km IS NULL, 'x_km', 'y_km'), ', though it has half a pin', 'give both `x_km` and `y_km`, or neither'
    FROM cities WHERE (x_km IS NULL) <> (y_km IS NULL)
)
SELECT 'missing-field' AS code, thing_id AS entry_id, field, format('the %s %s has no %s%s', kind, name, field, reason) AS message, hint
FROM missing JOIN things USING (thing_id)
-- A value that is written but unreadable has an error of its own.
WHERE NOT EXISTS (
    SELECT 1 FROM thing_fields AS written
    WHERE written.thing_id = missing.thing_id AND written.shape <> 'blank'
      AND written.field IN (missing.field, iif(missing.field = 'founding_age_years', 'settlement_wave', NULL)))
