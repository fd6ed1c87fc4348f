INSERT INTO entry_keys (entry_id, key, rank) VALUES (?, ?, ?)
