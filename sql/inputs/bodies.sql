-- What the planners are told of each body. `rolled_wave` is set when its founding age was rolled.
SELECT
    season_bodies.*,
    iif(bodies.founding_age_years IS NULL, bodies.settlement_wave, NULL) AS rolled_wave
FROM season_bodies JOIN bodies USING (body_id)
ORDER BY body_id
