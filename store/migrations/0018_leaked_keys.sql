ALTER TABLE keys ADD COLUMN leaked_at INTEGER;  -- when it was last rotated because it had leaked
