CREATE TEMP TABLE city_rules AS
SELECT
    EXISTS (SELECT name, cells FROM old.rule_tables EXCEPT SELECT name, cells FROM new.rule_tables)
    OR EXISTS (SELECT name, cells FROM new.rule_tables EXCEPT SELECT name, cells FROM old.rule_tables) AS has_other_rules
