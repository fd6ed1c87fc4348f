-- The cities that name the site they must stand on.
SELECT city_id, body_id, site FROM cities WHERE site NOT NULL AND body_id NOT NULL
