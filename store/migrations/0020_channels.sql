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
CREATE INDEX jobs_by_subject ON jobs (subject_seq) WHERE kind != 'webhook' AND state = 'waiting';
CREATE INDEX jobs_by_outcome ON jobs (attempts, state, kind);
CREATE INDEX jobs_in_trouble ON jobs (kind, state, attempts) WHERE attempts > 0 AND state IN ('waiting', 'failed');

-- Each key has lanes of its own.
UPDATE jobs SET destination = (
    SELECT CASE WHEN purpose IN ('code', 'saved draft') THEN 'urgent codes '
                WHEN mode = 'approval' AND purpose NOT IN ('notice', 'report') THEN 'urgent approvals '
                ELSE 'ordinary ' END || key_seq
    FROM requests WHERE seq = request_seq)
WHERE kind = 'mail' AND state IN ('waiting', 'failed');

ALTER TABLE site ADD COLUMN other_channels TEXT NOT NULL DEFAULT '';  -- the last leader's beside mail, comma-separated
ALTER TABLE site ADD COLUMN pauses TEXT NOT NULL DEFAULT '';  -- JSON: until when each channel's service has asked that leader to pause

ALTER TABLE recipients ADD COLUMN reaches TEXT NOT NULL DEFAULT '';  -- JSON: what each channel has done with their link
UPDATE recipients SET reaches = json_patch('{}', json_object('mail', json_object(
    'status', email_status,
    'sentAt', strftime('%Y-%m-%dT%H:%M:%fZ', mailed_at / 1000.0, 'unixepoch'),
    'remindedAt', strftime('%Y-%m-%dT%H:%M:%fZ', reminded_at / 1000.0, 'unixepoch'),
    'reminders', reminders)))
WHERE email_status != 'off' OR reminders > 0;
ALTER TABLE recipients DROP COLUMN email_status;
ALTER TABLE recipients DROP COLUMN mailed_at;
ALTER TABLE recipients DROP COLUMN reminded_at;
ALTER TABLE recipients DROP COLUMN reminders;

-- A message with a link that stands in a chat, and can be changed there. The row goes once it has been.
CREATE TABLE messages (
    seq           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT NOT NULL,  -- of the delivery that sent it
    channel       TEXT NOT NULL,
    destination   TEXT NOT NULL,
    request_seq   INTEGER REFERENCES requests ON DELETE CASCADE,  -- NULL once it is ending, so that it outlives a deletion
    recipient_seq INTEGER NOT NULL,  -- 0 once that recipient has become another person
    revision      INTEGER NOT NULL,  -- the request's when it was sent
    ending        TEXT NOT NULL DEFAULT '',
    ending_since  INTEGER,
    slot          INTEGER,
    sealed        BLOB
) STRICT;
CREATE INDEX messages_by_request ON messages (request_seq, recipient_seq) WHERE request_seq IS NOT NULL;
CREATE INDEX messages_ending ON messages (ending_since) WHERE ending_since IS NOT NULL;
CREATE TRIGGER messages_deleted AFTER DELETE ON messages WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER messages_resealed AFTER UPDATE OF slot ON messages WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
