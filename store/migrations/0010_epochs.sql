-- A restore begins an epoch: a number above all that were given out before, from which counting goes on.
-- These are the epochs that the data has been through, each with the last event from before it.
CREATE TABLE epochs (
    epoch      INTEGER PRIMARY KEY,
    last_event INTEGER NOT NULL
) STRICT;

-- Rotations jump to the epoch, so the webhook secret that overlaps is no longer the one with a count of one less.
ALTER TABLE keys ADD COLUMN rotations_before INTEGER NOT NULL DEFAULT 0;
UPDATE keys SET rotations_before = max(0, rotations - 1);

-- How each open request stood when it was restored. Responses' numbers have no gaps, so they cannot jump.
CREATE TABLE restored_requests (
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    epoch       INTEGER NOT NULL,
    responses   INTEGER NOT NULL,
    ended       INTEGER NOT NULL DEFAULT 0,  -- by that restore
    PRIMARY KEY (request_seq, epoch)
) STRICT, WITHOUT ROWID;
