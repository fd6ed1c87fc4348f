-- The cities that these lay out anew are reported one by one.
SELECT 'rules/' || name, 'rerouted', 1, format('The rule table %s changed', name)
FROM old.rule_tables AS was FULL JOIN new.rule_tables AS now USING (name)
WHERE was.cells IS NOT now.cells
