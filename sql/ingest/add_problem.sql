INSERT INTO problems (file_id, entry_id, diagnostic) VALUES (?, ?, ?)
