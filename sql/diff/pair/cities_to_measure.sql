SELECT pair.rowid, was.row_index, now.row_index
FROM city_pairs AS pair
JOIN old.settlements AS was ON was.rowid = old_row
JOIN new.settlements AS now ON now.rowid = new_row
WHERE pair.plan_id = ?
