-- Only an unknown field can come twice, and then its first value stays.
INSERT INTO fields (entry_id, field, item, shape, value, raw, line, col, width)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
