-- A body that is a draft, or belongs to other seasons, takes its cities with it.
DELETE FROM members WHERE thing_id IN (
    SELECT thing_id FROM links JOIN members USING (entry_id)
    WHERE field = 'body' AND target_id NOT IN (SELECT entry_id FROM members))
