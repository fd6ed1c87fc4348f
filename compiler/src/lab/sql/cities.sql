SELECT json_object('id', settlement_id, 'name', name, 'body', body_id, 'population', population)
FROM settlements ORDER BY population DESC, settlement_id
