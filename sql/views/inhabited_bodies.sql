-- The bodies that have people or cities, or are to be given settlements.
CREATE VIEW inhabited_bodies AS
SELECT body_id, thing_id FROM bodies
WHERE population > 0 OR extra_settlements > 0 OR EXISTS (SELECT 1 FROM cities WHERE body_id = bodies.body_id)
