-- A job may outlive its request, to take a chat message back.
CREATE TABLE new_jobs (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,  -- webhook, or a channel
    destination TEXT NOT NULL,
    purpose     TEXT NOT NULL,
    request_seq INTEGER REFERENCES requests ON DELETE CASCADE,
    subject_seq INTEGER NOT NULL,  -- an event, a recipient, a draft, a report or a message, by purpose
    chain       INTEGER NOT NULL,
    follows     INTEGER NOT NULL,
    state       TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    attempts    INTEGER NOT NULL DEFAULT 0,  -- since it was last queued
    detail      TEXT NOT NULL DEFAULT ''
) STRICT;
INSERT INTO sqlite_sequence SELECT 'new_jobs', seq FROM sqlite_sequence WHERE name = 'jobs';
INSERT INTO new_jobs SELECT * FROM jobs;
DROP TABLE jobs;
ALTER TABLE new_jobs RENAME TO jobs;
CREATE INDEX jobs_due ON jobs (kind, destination, due_at) WHERE state = 'waiting';
CREATE INDEX jobs_by_request ON jobs (request_seq, kind, state, attempts);
CREATE INDEX jobs_by_recipient ON jobs (subject_seq) WHERE kind = 'mail' AND state = 'waiting';
CREATE INDEX jobs_by_outcome ON jobs (attempts, state, kind);
CREATE INDEX jobs_in_trouble ON jobs (kind, state, attempts) WHERE attempts > 0 AND state IN ('waiting', 'failed');
