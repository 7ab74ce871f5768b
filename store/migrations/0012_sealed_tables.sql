-- What people and agents wrote moves, encrypted, into one column of its row: sealed. Its key is in the row's slot.
-- Both are NULL where there is nothing to seal. The tables are built anew, and migrate_sealing.go moves their rows.

DROP TRIGGER file_grows; DROP TRIGGER file_goes; DROP TRIGGER draft_version_comes; DROP TRIGGER draft_version_goes;
DROP INDEX keys_by_name; DROP INDEX requests_by_key; DROP INDEX requests_by_key_and_end; DROP INDEX requests_by_expiry;
DROP INDEX requests_by_deletion; DROP INDEX requests_by_link; DROP INDEX requests_by_idempotency; DROP INDEX requests_open;
DROP INDEX requests_ended; DROP INDEX requests_with_unsent_left; DROP INDEX recipients_by_email; DROP INDEX recipients_by_request;
DROP INDEX responses_by_recipient; DROP INDEX responses_by_proof; DROP INDEX responses_by_ticket; DROP INDEX seats_by_request;
DROP INDEX seats_by_email; DROP INDEX decisions_by_request; DROP INDEX drafts_by_ticket; DROP INDEX drafts_by_recipient;
DROP INDEX draft_versions_by_draft; DROP INDEX draft_versions_by_request; DROP INDEX files_by_response; DROP INDEX files_by_recipient;
DROP INDEX files_by_deletion; DROP INDEX files_waiting_by_request; DROP INDEX files_waiting_by_key; DROP INDEX reports_by_request;
DROP INDEX feedback_by_time; DROP INDEX feedback_by_key; DROP INDEX audit_by_time; DROP INDEX audit_by_target; DROP INDEX audit_by_email;

PRAGMA legacy_alter_table = ON;  -- so that other tables' references stay as they are
ALTER TABLE keys RENAME TO plain_keys;
ALTER TABLE requests RENAME TO plain_requests;
ALTER TABLE contents RENAME TO plain_contents;
ALTER TABLE revisions RENAME TO plain_revisions;
ALTER TABLE recipients RENAME TO plain_recipients;
ALTER TABLE responses RENAME TO plain_responses;
ALTER TABLE confirmations RENAME TO plain_confirmations;
ALTER TABLE approvals RENAME TO plain_approvals;
ALTER TABLE seats RENAME TO plain_seats;
ALTER TABLE decisions RENAME TO plain_decisions;
ALTER TABLE drafts RENAME TO plain_drafts;
ALTER TABLE draft_versions RENAME TO plain_draft_versions;
ALTER TABLE files RENAME TO plain_files;
ALTER TABLE chunks RENAME TO plain_chunks;
ALTER TABLE reports RENAME TO plain_reports;
ALTER TABLE feedback RENAME TO plain_feedback;
ALTER TABLE sign_ins RENAME TO plain_sign_ins;
ALTER TABLE audit RENAME TO plain_audit;
PRAGMA legacy_alter_table = OFF;

CREATE TABLE plain_headings AS SELECT request_seq, title, requester, metadata FROM plain_contents;
ALTER TABLE plain_files ADD COLUMN finished INTEGER AS (sha256 IS NOT NULL);

CREATE TABLE slots (
    seq INTEGER PRIMARY KEY,
    key BLOB NOT NULL CHECK (length(key) = 60)  -- a wrapped key, or zeros
) STRICT;

CREATE TABLE free_slots (slot INTEGER PRIMARY KEY) STRICT;

CREATE TABLE keys (
    seq              INTEGER PRIMARY KEY,
    id               TEXT NOT NULL UNIQUE,
    name             TEXT NOT NULL,
    hash             BLOB UNIQUE,  -- the built-in key has none
    allow_edition    INTEGER NOT NULL DEFAULT 0,  -- counts the times that the allowed recipients were narrowed
    require_verify   INTEGER NOT NULL DEFAULT 0,
    min_approvals    INTEGER NOT NULL DEFAULT 0,
    no_open_links    INTEGER NOT NULL DEFAULT 0,
    min_retention    INTEGER NOT NULL DEFAULT 0,  -- nanoseconds
    unenforced_since INTEGER,  -- set until a new policy has been applied to every open request
    rotations        INTEGER NOT NULL DEFAULT 0,
    rotations_before INTEGER NOT NULL DEFAULT 0,
    overlap_ends     INTEGER,  -- until then webhooks are also signed with the secret that it had at rotations_before
    upload_bytes     INTEGER NOT NULL DEFAULT 0,
    created_at       INTEGER NOT NULL,
    revoked_at       INTEGER,
    stamp            INTEGER NOT NULL DEFAULT 0,  -- random, and new at every change but one of a count
    slot             INTEGER,
    sealed           BLOB
) STRICT;
CREATE UNIQUE INDEX keys_by_name ON keys (name COLLATE NOCASE) WHERE revoked_at IS NULL;

-- Every answer rewrites its request's row, so all that is large is in headings and contents.
CREATE TABLE requests (
    seq              INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: cursors and open pages hold it
    id               TEXT NOT NULL UNIQUE,
    key_seq          INTEGER NOT NULL REFERENCES keys,
    mode             TEXT NOT NULL,
    preview          INTEGER NOT NULL,
    link_hash        BLOB,  -- of an open link
    link_counter     INTEGER NOT NULL DEFAULT 0,
    revision         INTEGER NOT NULL,
    send_email       INTEGER NOT NULL,
    notify_email     TEXT NOT NULL,  -- when the key's owner is mailed
    asked            INTEGER NOT NULL,
    answered         INTEGER NOT NULL DEFAULT 0,
    declined         INTEGER NOT NULL DEFAULT 0,
    upload_bytes     INTEGER NOT NULL DEFAULT 0,
    created_at       INTEGER NOT NULL,
    expires_at       INTEGER NOT NULL,
    ended            TEXT NOT NULL DEFAULT '',
    ended_at         INTEGER,
    verdict          TEXT NOT NULL DEFAULT '',  -- recorded with the end, so that a list needs no seats
    unverified       INTEGER NOT NULL DEFAULT 0,
    unsent_left      INTEGER NOT NULL DEFAULT 0,  -- until the sweep has dealt with what can no longer be sent
    retention        INTEGER NOT NULL,  -- nanoseconds
    delete_at        INTEGER NOT NULL,
    idempotency_hash BLOB,  -- keyed
    stamp            INTEGER NOT NULL DEFAULT 0,  -- as in keys
    slot             INTEGER,
    sealed           BLOB,
    CHECK (answered + declined <= asked)
) STRICT;
CREATE INDEX requests_by_key ON requests (key_seq, seq);
CREATE INDEX requests_by_key_and_end ON requests (key_seq, ended);
CREATE INDEX requests_by_expiry ON requests (expires_at, preview) WHERE ended = '';
CREATE INDEX requests_by_deletion ON requests (delete_at);
CREATE UNIQUE INDEX requests_by_link ON requests (link_hash) WHERE link_hash IS NOT NULL;
CREATE UNIQUE INDEX requests_by_idempotency ON requests (key_seq, idempotency_hash) WHERE idempotency_hash IS NOT NULL;
CREATE INDEX requests_open ON requests (seq) WHERE ended = '';
CREATE INDEX requests_ended ON requests (ended) WHERE ended != '';
CREATE INDEX requests_with_unsent_left ON requests (unsent_left) WHERE unsent_left = TRUE;

CREATE TABLE headings (
    request_seq INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    slot        INTEGER,
    sealed      BLOB
) STRICT;

CREATE TABLE contents (
    request_seq INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    locale      TEXT NOT NULL,
    accent      TEXT NOT NULL,
    slot        INTEGER,
    sealed      BLOB
) STRICT;

CREATE TABLE revisions (
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    revision    INTEGER NOT NULL,
    needed      INTEGER NOT NULL,
    people      INTEGER NOT NULL,
    slot        INTEGER,
    sealed      BLOB,
    PRIMARY KEY (request_seq, revision)
) STRICT;

CREATE TABLE recipients (
    seq           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT NOT NULL,
    request_seq   INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    link_hash     BLOB NOT NULL UNIQUE,
    link_counter  INTEGER NOT NULL,
    replaces_link INTEGER NOT NULL DEFAULT 0,  -- this very person had another
    email_hash    BLOB,
    email_status  TEXT NOT NULL,
    mailed_at     INTEGER,  -- the last invitation or reminder
    reminded_at   INTEGER,
    reminders     INTEGER NOT NULL DEFAULT 0,
    slot          INTEGER,
    sealed        BLOB
) STRICT;
CREATE INDEX recipients_by_email ON recipients (email_hash) WHERE email_hash IS NOT NULL;
CREATE INDEX recipients_by_request ON recipients (request_seq);

CREATE TABLE responses (
    seq           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL,
    request_seq   INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    number        INTEGER NOT NULL,  -- from 1 within the request
    recipient_seq INTEGER REFERENCES recipients ON DELETE CASCADE,
    ticket        BLOB,  -- the same for a page that is sent twice
    proof         BLOB,  -- of the bot check, which counts once
    submitted_at  INTEGER NOT NULL,
    decision      TEXT NOT NULL,
    verified      TEXT NOT NULL,
    slot          INTEGER,
    sealed        BLOB,
    UNIQUE (request_seq, number)
) STRICT;
CREATE UNIQUE INDEX responses_by_recipient ON responses (recipient_seq) WHERE recipient_seq IS NOT NULL;
CREATE UNIQUE INDEX responses_by_proof ON responses (request_seq, proof) WHERE proof IS NOT NULL;
CREATE UNIQUE INDEX responses_by_ticket ON responses (request_seq, ticket) WHERE ticket IS NOT NULL;

CREATE TABLE confirmations (
    recipient_seq INTEGER PRIMARY KEY REFERENCES recipients ON DELETE CASCADE,
    id            TEXT NOT NULL,  -- '' where none is waiting
    expires_at    INTEGER,
    email_status  TEXT NOT NULL,
    ticket        BLOB,
    decision      TEXT NOT NULL,
    codes         INTEGER NOT NULL,  -- sent since codes_since
    codes_since   INTEGER,
    tries         INTEGER NOT NULL,
    last_try      BLOB,  -- the same for a wrong code that is sent twice from one page
    lockouts      INTEGER NOT NULL,
    locked_until  INTEGER,
    slot          INTEGER,
    sealed        BLOB
) STRICT;

CREATE TABLE approvals (
    request_seq   INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    proof         TEXT NOT NULL,
    min_approvals INTEGER NOT NULL,
    slot          INTEGER,
    sealed        BLOB
) STRICT;

CREATE TABLE seats (
    seq            INTEGER PRIMARY KEY AUTOINCREMENT,
    request_seq    INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    stage          INTEGER NOT NULL,
    recipient_id   TEXT NOT NULL,
    recipient_seq  INTEGER,  -- NULL once the seat is vacant
    email_hash     BLOB,
    stand_in_after INTEGER NOT NULL DEFAULT 0,  -- nanoseconds
    passed_from    INTEGER NOT NULL DEFAULT 0,  -- the seat that delegated to this one
    vacancy        TEXT NOT NULL DEFAULT '',
    erased_under   INTEGER NOT NULL DEFAULT 0,  -- the key's allow_edition at the time
    slot           INTEGER,
    sealed         BLOB
) STRICT;
CREATE INDEX seats_by_request ON seats (request_seq);
CREATE INDEX seats_by_email ON seats (email_hash) WHERE email_hash IS NOT NULL;

CREATE TABLE decisions (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    seat_seq    INTEGER NOT NULL,
    choice      TEXT NOT NULL,
    evidence    TEXT NOT NULL,
    at          INTEGER,  -- NULL where it was erased before this table existed
    slot        INTEGER,
    sealed      BLOB
) STRICT;
CREATE INDEX decisions_by_request ON decisions (request_seq);

CREATE TABLE drafts (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: a mail's job holds it
    id              TEXT NOT NULL,
    link_hash       BLOB NOT NULL UNIQUE,
    origin_hash     BLOB NOT NULL,  -- of the request's link through which it was first saved
    ticket          BLOB NOT NULL,  -- from the nonce of the page that was first saved
    request_seq     INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    recipient_seq   INTEGER REFERENCES recipients ON DELETE CASCADE,
    response_number INTEGER NOT NULL DEFAULT 0,  -- once it has been sent
    email_status    TEXT NOT NULL,  -- of the mail with its link
    slot            INTEGER,
    sealed          BLOB
) STRICT;
CREATE INDEX drafts_by_ticket ON drafts (request_seq, ticket);
CREATE INDEX drafts_by_recipient ON drafts (recipient_seq) WHERE recipient_seq IS NOT NULL;

CREATE TABLE draft_versions (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    draft_seq   INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    key_seq     INTEGER NOT NULL,
    request_seq INTEGER NOT NULL,
    id          TEXT NOT NULL,
    saved_at    INTEGER NOT NULL,
    size        INTEGER NOT NULL,  -- what it counts for in the quotas
    slot        INTEGER,
    sealed      BLOB
) STRICT;
CREATE INDEX draft_versions_by_draft ON draft_versions (draft_seq);
CREATE INDEX draft_versions_by_request ON draft_versions (request_seq);

CREATE TABLE files (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: a deleted file's chunks hold it for a while
    id              TEXT NOT NULL UNIQUE,
    key_seq         INTEGER NOT NULL,
    request_seq     INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    recipient_seq   INTEGER REFERENCES recipients ON DELETE CASCADE,
    response_number INTEGER,  -- NULL until it is sent with an answer
    held            INTEGER NOT NULL DEFAULT 0,  -- with a decision that waits for its code
    inline          INTEGER NOT NULL,  -- for a data-url field
    size            INTEGER NOT NULL DEFAULT 0,
    finished        INTEGER NOT NULL DEFAULT 0,  -- all of it has arrived
    created_at      INTEGER NOT NULL,
    delete_at       INTEGER,  -- only if it is unfinished, or can no longer be sent
    slot            INTEGER NOT NULL,
    sealed          BLOB NOT NULL
) STRICT;
CREATE INDEX files_by_response ON files (request_seq, response_number);
CREATE INDEX files_by_recipient ON files (recipient_seq) WHERE recipient_seq IS NOT NULL;
CREATE INDEX files_by_deletion ON files (delete_at) WHERE delete_at IS NOT NULL;
CREATE INDEX files_waiting_by_request ON files (request_seq, created_at) WHERE response_number IS NULL AND NOT held AND delete_at IS NULL;
CREATE INDEX files_waiting_by_key ON files (key_seq, created_at) WHERE response_number IS NULL AND NOT held AND delete_at IS NULL;

-- Under their file's key. They do not go with it, since that could be megabytes in one write, but after it.
CREATE TABLE chunks (
    file_seq INTEGER NOT NULL,
    start    INTEGER NOT NULL,
    sealed   BLOB NOT NULL,
    PRIMARY KEY (file_seq, start)
) STRICT;

CREATE TABLE dropped_files (file_seq INTEGER PRIMARY KEY) STRICT;

CREATE TABLE reports (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    request_seq INTEGER REFERENCES requests ON DELETE SET NULL,
    request_id  TEXT NOT NULL,
    sender_seq  INTEGER NOT NULL,  -- a recipient, or 0 for an open link
    key_seq     INTEGER NOT NULL REFERENCES keys,
    at          INTEGER NOT NULL,
    reason      TEXT NOT NULL,
    slot        INTEGER,
    sealed      BLOB
) STRICT;
CREATE INDEX reports_by_request ON reports (request_seq);

CREATE TABLE feedback (
    seq     INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    key_seq INTEGER NOT NULL REFERENCES keys,
    client  TEXT NOT NULL,
    slot    INTEGER,
    sealed  BLOB
) STRICT;
CREATE INDEX feedback_by_time ON feedback (at);
CREATE INDEX feedback_by_key ON feedback (key_seq);

CREATE TABLE sign_ins (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       BLOB NOT NULL UNIQUE,
    spent      INTEGER NOT NULL,
    email_hash BLOB,  -- of the admin it was mailed to; otherwise it names who ran the command that made it
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    slot       INTEGER,
    sealed     BLOB
) STRICT;

CREATE TABLE audit (
    seq          INTEGER PRIMARY KEY AUTOINCREMENT,
    at           INTEGER NOT NULL,
    action       TEXT NOT NULL,
    target_hash  BLOB,  -- keyed
    key_seq      INTEGER,
    recipient_id TEXT NOT NULL,
    email_hash   BLOB,
    decision     TEXT NOT NULL,
    verified     TEXT NOT NULL,
    verdict      TEXT NOT NULL,
    unverified   INTEGER NOT NULL,
    slot         INTEGER,
    sealed       BLOB
) STRICT;
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_target ON audit (target_hash);
CREATE INDEX audit_by_email ON audit (email_hash) WHERE email_hash IS NOT NULL;
