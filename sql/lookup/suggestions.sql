SELECT kind || '/' || id, field, written, suggested, why FROM gaps JOIN things USING (thing_id)
