-- The choice that a folded spelling stands for, and the hint for when there is none.
SELECT max(value) FILTER (WHERE spelling = :spelling), suggest(:spelling, value)
FROM spellings WHERE field = :field
