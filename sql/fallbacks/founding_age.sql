-- The age is hashed from the body's id alone, so that it is the same in every season.
INSERT INTO fallbacks (thing_id, field, value, why, code)
SELECT
    thing_id, 'founding_age_years', roll(body_id, 'founding age', youngest_years, oldest_years),
    format('wave %d was %d to %d years ago', wave, youngest_years, oldest_years), 'missing-founding-age'
FROM bodies JOIN settlement_waves ON wave = settlement_wave
WHERE founding_age_years IS NULL AND body_id IN (SELECT body_id FROM inhabited_bodies)
