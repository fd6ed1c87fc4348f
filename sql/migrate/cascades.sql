-- For each foreign key that cascades: its table, and the statement that deletes the orphans.
SELECT child.name, format(
    'DELETE FROM "%w" AS child WHERE %s AND NOT EXISTS (SELECT 1 FROM "%w" AS parent WHERE %s)',
    child.name, group_concat(format('child."%w" NOT NULL', key."from"), ' AND '),
    key."table", group_concat(format('parent."%w" = child."%w"', parent.name, key."from"), ' AND '))
FROM sqlite_schema AS child
JOIN pragma_foreign_key_list(child.name) AS key
JOIN pragma_table_info(key."table") AS parent ON coalesce(parent.name = key."to", parent.pk = key.seq + 1)
WHERE child.type = 'table' AND key.on_delete = 'CASCADE'
GROUP BY child.name, key.id
