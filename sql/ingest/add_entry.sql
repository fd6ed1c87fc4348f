INSERT INTO entries (
    file_id, kind, id, name, is_overlay, is_draft, from_season, until_season, needs_body_folder,
    tab, line, col, width
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
