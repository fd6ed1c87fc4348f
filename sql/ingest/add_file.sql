INSERT INTO files (path, form, stem_key, folder_keys, blake3) VALUES (?, ?, ?, ?, ?)
