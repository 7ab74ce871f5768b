-- These are ids, since either request may outlast the other.
ALTER TABLE requests ADD COLUMN revises TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN revised_by TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;  -- it was open until it was revised
