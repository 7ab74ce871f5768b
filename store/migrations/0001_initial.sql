-- Times are milliseconds since 1970. Rows refer to each other by seq, and the
-- outside world knows them by id.

CREATE TABLE site (
    one         INTEGER PRIMARY KEY CHECK (one = 1),
    fingerprint BLOB,                      -- of secret.key
    listen      TEXT NOT NULL DEFAULT '',  -- these three as the last leader had them
    base_url    TEXT NOT NULL DEFAULT '',
    can_mail    INTEGER NOT NULL DEFAULT 0,
    deletions           INTEGER NOT NULL DEFAULT 0,
    deletions_compacted INTEGER NOT NULL DEFAULT 0,
    compacted_at        INTEGER
) STRICT;
INSERT INTO site (one) VALUES (1);

CREATE TABLE keys (
    seq          INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    name         TEXT NOT NULL,
    hash         BLOB UNIQUE,  -- the built-in key has none
    owner        TEXT NOT NULL DEFAULT '',
    webhook_url  TEXT NOT NULL DEFAULT '',
    allow_recipients TEXT NOT NULL DEFAULT '',  -- comma-separated
    require_verify   INTEGER NOT NULL DEFAULT 0,
    min_approvals    INTEGER NOT NULL DEFAULT 0,
    no_open_links    INTEGER NOT NULL DEFAULT 0,
    rotations    INTEGER NOT NULL DEFAULT 0,
    overlap_ends INTEGER,  -- until then webhooks are also signed with the secret before
    upload_bytes INTEGER NOT NULL DEFAULT 0,
    created_at   INTEGER NOT NULL,
    revoked_at   INTEGER
) STRICT;
CREATE UNIQUE INDEX keys_by_name ON keys (name COLLATE NOCASE) WHERE revoked_at IS NULL;
INSERT INTO keys (id, name, created_at) VALUES ('key_local', 'local', unixepoch() * 1000);

-- Every answer rewrites its request's row, so all that is large is in contents.
CREATE TABLE requests (
    seq              INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: cursors and open pages hold it
    id               TEXT NOT NULL UNIQUE,
    key_seq          INTEGER NOT NULL REFERENCES keys,
    mode             TEXT NOT NULL,
    preview          INTEGER NOT NULL,
    link_hash        BLOB,  -- of an open link
    link_counter     INTEGER NOT NULL DEFAULT 0,
    revision         INTEGER NOT NULL,
    policy           TEXT NOT NULL,  -- these four for an approval
    needed           INTEGER NOT NULL,
    verify           INTEGER NOT NULL,
    sealed           INTEGER NOT NULL,
    send_email       INTEGER NOT NULL,
    notify_email     TEXT NOT NULL,
    webhook_url      TEXT NOT NULL,  -- '' for the key's
    asked            INTEGER NOT NULL,
    answered         INTEGER NOT NULL DEFAULT 0,
    declined         INTEGER NOT NULL DEFAULT 0,
    upload_bytes     INTEGER NOT NULL DEFAULT 0,
    created_at       INTEGER NOT NULL,
    expires_at       INTEGER NOT NULL,
    ended            TEXT NOT NULL DEFAULT '',
    ended_at         INTEGER,
    retention        INTEGER NOT NULL,  -- nanoseconds
    delete_at        INTEGER NOT NULL,
    idempotency_hash BLOB,
    body_hash        BLOB,
    CHECK (answered + declined <= asked)
) STRICT;
CREATE INDEX requests_by_key ON requests (key_seq, seq);
CREATE INDEX requests_by_expiry ON requests (expires_at) WHERE ended = '';
CREATE INDEX requests_by_deletion ON requests (delete_at);
CREATE UNIQUE INDEX requests_by_link ON requests (link_hash) WHERE link_hash IS NOT NULL;
CREATE UNIQUE INDEX requests_by_idempotency ON requests (key_seq, idempotency_hash) WHERE idempotency_hash IS NOT NULL;

CREATE TABLE contents (
    request_seq INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    title       TEXT NOT NULL,
    requester   TEXT NOT NULL,
    locale      TEXT NOT NULL,
    accent      TEXT NOT NULL,
    metadata    TEXT NOT NULL,  -- from here on JSON or empty, but for the description and the reason
    description TEXT NOT NULL,
    reason      TEXT NOT NULL,
    details     TEXT NOT NULL,
    reminders   TEXT NOT NULL,
    sections    TEXT NOT NULL,
    prefill     TEXT NOT NULL,
    schema      TEXT NOT NULL
) STRICT;

CREATE TABLE recipients (
    seq          INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT NOT NULL,
    request_seq  INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    link_hash    BLOB NOT NULL UNIQUE,
    link_counter INTEGER NOT NULL,  -- how often the link was reissued
    name         TEXT NOT NULL,
    email        TEXT NOT NULL,
    email_hash   BLOB,
    email_status TEXT NOT NULL,
    mailed_at    INTEGER,  -- the last invitation or reminder
    reminded_at  INTEGER,
    reminders    INTEGER NOT NULL DEFAULT 0,
    locale       TEXT NOT NULL,
    time_zone    TEXT NOT NULL,
    prefill      TEXT NOT NULL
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
    comment       TEXT NOT NULL,
    changes       TEXT NOT NULL,
    data          TEXT NOT NULL,
    UNIQUE (request_seq, number)
) STRICT;
CREATE UNIQUE INDEX responses_by_recipient ON responses (recipient_seq) WHERE recipient_seq IS NOT NULL;
CREATE UNIQUE INDEX responses_by_proof ON responses (request_seq, proof) WHERE proof IS NOT NULL;
CREATE UNIQUE INDEX responses_by_ticket ON responses (request_seq, ticket) WHERE ticket IS NOT NULL;

-- A decision that waits for its code, and the count of wrong codes, which outlasts it.
CREATE TABLE confirmations (
    recipient_seq INTEGER PRIMARY KEY REFERENCES recipients ON DELETE CASCADE,
    id            TEXT NOT NULL,  -- '' where none is waiting
    revision      INTEGER NOT NULL,
    link_counter  INTEGER NOT NULL,
    expires_at    INTEGER,
    ticket        BLOB,
    decision      TEXT NOT NULL,
    comment       TEXT NOT NULL,
    changes       TEXT NOT NULL,
    data          TEXT NOT NULL,
    files         TEXT NOT NULL,
    codes         INTEGER NOT NULL,  -- sent since codes_since
    codes_since   INTEGER,
    tries         INTEGER NOT NULL,
    lockouts      INTEGER NOT NULL,
    locked_until  INTEGER
) STRICT;

-- Events and jobs hold no personal data: their bodies are built when they are read.
CREATE TABLE events (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL,
    key_seq         INTEGER NOT NULL,
    request_seq     INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    type            TEXT NOT NULL,
    at              INTEGER NOT NULL,
    response_number INTEGER NOT NULL,  -- of the response that caused it, or 0
    status          TEXT NOT NULL,     -- this and the counts as they were then
    asked           INTEGER NOT NULL,
    answered        INTEGER NOT NULL,
    declined        INTEGER NOT NULL
) STRICT;
CREATE INDEX events_by_key ON events (key_seq);
CREATE INDEX events_by_request ON events (request_seq);

CREATE TABLE jobs (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    destination TEXT NOT NULL,
    purpose     TEXT NOT NULL,
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    subject_seq INTEGER NOT NULL,  -- an event or a recipient, by purpose
    chain       INTEGER NOT NULL,
    follows     INTEGER NOT NULL,
    state       TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    attempts    INTEGER NOT NULL DEFAULT 0,  -- since it was last queued
    detail      TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX jobs_due ON jobs (kind, destination, due_at) WHERE state = 'waiting';
CREATE INDEX jobs_by_request ON jobs (request_seq, kind, state, attempts);
CREATE INDEX jobs_by_recipient ON jobs (subject_seq) WHERE kind = 'mail' AND state = 'waiting';

CREATE TABLE attempts (
    job_seq INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    code    INTEGER NOT NULL,  -- the receiver's status, or 0
    error   TEXT NOT NULL,
    PRIMARY KEY (job_seq, number)
) STRICT, WITHOUT ROWID;

-- A keyed hash, so that an opt-out can outlive all else that is known of a person.
CREATE TABLE opt_outs (
    key_seq    INTEGER NOT NULL REFERENCES keys,
    email_hash BLOB NOT NULL,
    PRIMARY KEY (key_seq, email_hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE reports (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    request_seq INTEGER REFERENCES requests ON DELETE SET NULL,
    request_id  TEXT NOT NULL,
    sender_seq  INTEGER NOT NULL,  -- a recipient, or 0 for an open link
    key_seq     INTEGER NOT NULL REFERENCES keys,
    at          INTEGER NOT NULL,
    reason      TEXT NOT NULL,
    comment     TEXT NOT NULL
) STRICT;
CREATE INDEX reports_by_request ON reports (request_seq);

CREATE TABLE files (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL UNIQUE,
    key_seq         INTEGER NOT NULL,
    request_seq     INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    recipient_seq   INTEGER REFERENCES recipients ON DELETE CASCADE,
    response_number INTEGER,  -- NULL until it is sent with an answer
    pointer         TEXT NOT NULL DEFAULT '',
    inline          INTEGER NOT NULL,  -- for a data-url field
    name            TEXT NOT NULL,
    type            TEXT NOT NULL,
    size            INTEGER NOT NULL DEFAULT 0,
    sha256          BLOB,  -- NULL until all of it has arrived
    created_at      INTEGER NOT NULL
) STRICT;
CREATE INDEX files_by_response ON files (request_seq, response_number);
CREATE INDEX files_by_recipient ON files (recipient_seq) WHERE recipient_seq IS NOT NULL;
CREATE INDEX files_unsent ON files (created_at) WHERE response_number IS NULL;

CREATE TABLE chunks (
    file_seq INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start    INTEGER NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (file_seq, start)
) STRICT;

-- Triggers keep the quotas' totals, since files also go by cascade.
CREATE TRIGGER file_grows AFTER UPDATE OF size ON files BEGIN
    UPDATE requests SET upload_bytes = upload_bytes + new.size - old.size WHERE seq = new.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes + new.size - old.size WHERE seq = new.key_seq;
END;
CREATE TRIGGER file_goes AFTER DELETE ON files BEGIN
    UPDATE requests SET upload_bytes = upload_bytes - old.size WHERE seq = old.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes - old.size WHERE seq = old.key_seq;
END;
