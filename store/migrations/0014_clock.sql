-- When Sayso last ran, by which it notices that the clock has jumped.
ALTER TABLE site ADD COLUMN ran_at INTEGER;
UPDATE site SET ran_at = (SELECT max(at) FROM (
    SELECT created_at AS at FROM requests WHERE seq = (SELECT max(seq) FROM requests)
    UNION ALL SELECT at FROM events WHERE seq = (SELECT max(seq) FROM events)
    UNION ALL SELECT max(at) FROM audit));

-- Jumps ahead that deletions do not go by yet.
CREATE TABLE clock_jumps (
    seq      INTEGER PRIMARY KEY,
    seen_at  INTEGER NOT NULL,
    ahead    INTEGER NOT NULL,  -- nanoseconds, like the next
    held_for INTEGER NOT NULL   -- how much longer Sayso must run
) STRICT;

-- Requests whose end was announced so late that they are kept past their retention.
CREATE INDEX requests_kept_late ON requests (delete_at) WHERE delete_at > ended_at + retention / 1000000;
