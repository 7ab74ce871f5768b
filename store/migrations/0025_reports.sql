-- What is left of a deleted request, so that its agent can learn of that.
CREATE TABLE tombstones (
    event_seq  INTEGER PRIMARY KEY,  -- of the request's last event, whose place it takes
    event_id   TEXT NOT NULL,
    key_seq    INTEGER NOT NULL REFERENCES keys,
    request_id TEXT NOT NULL UNIQUE,
    mode       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    at         INTEGER NOT NULL,  -- of the deletion
    asked      INTEGER NOT NULL,
    answered   INTEGER NOT NULL,
    declined   INTEGER NOT NULL,
    closed     INTEGER NOT NULL,  -- 0 if it had completed or expired before
    slot       INTEGER,
    sealed     BLOB
) STRICT;
CREATE INDEX tombstones_by_key ON tombstones (key_seq, event_seq);
CREATE INDEX tombstones_by_time ON tombstones (at);
CREATE TRIGGER tombstones_deleted AFTER DELETE ON tombstones WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER tombstones_resealed AFTER UPDATE OF slot ON tombstones WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;

-- What a request said when it was reported. The reports of one revision share a copy.
CREATE TABLE report_copies (
    request_id TEXT NOT NULL,
    revision   INTEGER NOT NULL,
    slot       INTEGER,
    sealed     BLOB,
    PRIMARY KEY (request_id, revision)
) STRICT;
CREATE TRIGGER report_copies_deleted AFTER DELETE ON report_copies WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;

ALTER TABLE reports ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;  -- of its copy
ALTER TABLE reports ADD COLUMN saw_earlier INTEGER NOT NULL DEFAULT 0;  -- than its copy
ALTER TABLE reports ADD COLUMN keep_until INTEGER;  -- its words and its copy stay until then, or with its request; NULL once they have gone
ALTER TABLE reports ADD COLUMN sender_hash BLOB;  -- keyed, of the reporter's address
-- Earlier reports were sent on the promise that their words go with the request.
UPDATE reports SET keep_until = at, revision = -1 WHERE request_seq IS NOT NULL;
UPDATE reports SET sender_hash = (SELECT email_hash FROM recipients WHERE recipients.seq = sender_seq) WHERE request_seq IS NOT NULL;
CREATE INDEX reports_by_key ON reports (key_seq, seq);
CREATE INDEX reports_by_request_id ON reports (request_id, seq);
CREATE INDEX reports_by_sender ON reports (sender_hash) WHERE sender_hash IS NOT NULL;
CREATE INDEX reports_outliving ON reports (keep_until) WHERE request_seq IS NULL AND keep_until IS NOT NULL;

-- How far a key's members have read its reports. The admins' mark is in site.
CREATE TABLE report_marks (
    key_seq    INTEGER PRIMARY KEY REFERENCES keys,
    read_until INTEGER NOT NULL
) STRICT;
