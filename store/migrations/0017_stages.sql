-- Stages, stand-ins, groups, seats that are passed on, and requests for changes.

ALTER TABLE approvals ADD COLUMN next_call_at INTEGER;  -- when the next stand-in is to be asked
CREATE INDEX approvals_by_next_call ON approvals (next_call_at) WHERE next_call_at IS NOT NULL;

ALTER TABLE seats ADD COLUMN asked_at INTEGER;  -- NULL until their turn
ALTER TABLE seats ADD COLUMN left_at INTEGER;
ALTER TABLE seats ADD COLUMN left_by TEXT NOT NULL DEFAULT '';  -- the evidence that a delegation was its holder's
UPDATE seats SET asked_at = (SELECT created_at FROM requests WHERE seq = request_seq);

ALTER TABLE decisions ADD COLUMN changes_requested INTEGER NOT NULL DEFAULT 0;
ALTER TABLE responses ADD COLUMN changes_requested INTEGER NOT NULL DEFAULT 0;
ALTER TABLE confirmations ADD COLUMN changes_requested INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN stage INTEGER NOT NULL DEFAULT 0;  -- 0 unless the request has stages or stand-ins
ALTER TABLE retired_links ADD COLUMN seat_seq INTEGER NOT NULL DEFAULT 0;  -- the seat that its holder delegated

-- The setting groups, for every process on the data directory.
CREATE TABLE address_groups (
    name      TEXT PRIMARY KEY,
    by_server INTEGER NOT NULL,  -- sayso serve recorded it, so no other process may replace it
    slot      INTEGER,
    sealed    BLOB
) STRICT, WITHOUT ROWID;
CREATE TRIGGER address_groups_deleted AFTER DELETE ON address_groups WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
