-- When Sayso last ran, by which it notices that the clock has jumped.
ALTER TABLE site ADD COLUMN ran_at INTEGER;
UPDATE site SET ran_at = (SELECT created_at FROM requests ORDER BY seq DESC LIMIT 1);

-- Jumps ahead that deletions do not go by yet. Both columns are nanoseconds.
CREATE TABLE clock_jumps (
    seq      INTEGER PRIMARY KEY,
    ahead    INTEGER NOT NULL,
    held_for INTEGER NOT NULL  -- how much longer Sayso must run
) STRICT;

-- Requests whose end was announced so late that they are kept past their retention.
CREATE INDEX requests_kept_late ON requests (delete_at) WHERE delete_at > ended_at + retention / 1000000;
