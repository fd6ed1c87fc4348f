INSERT INTO fields (entry_id, field, item, shape, value, raw, line, col, width)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
