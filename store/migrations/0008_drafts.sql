-- A form that its person saved, to finish it later. Its link is derived from its id and secret.key.
-- What they entered is in draft_versions. This row outlasts that, so that the link can say what became of it.
CREATE TABLE drafts (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: a mail's job holds it
    id              TEXT NOT NULL,
    link_hash       BLOB NOT NULL UNIQUE,
    origin_hash     BLOB NOT NULL,  -- of the request's link through which it was first saved
    ticket          BLOB NOT NULL,  -- from the nonce of the page that was first saved
    request_seq     INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    recipient_seq   INTEGER REFERENCES recipients ON DELETE CASCADE,
    response_number INTEGER NOT NULL DEFAULT 0,  -- once it has been sent
    locale          TEXT NOT NULL,
    time_zone       TEXT NOT NULL,
    email_status    TEXT NOT NULL   -- of the mail with its link
) STRICT;
CREATE INDEX drafts_by_ticket ON drafts (request_seq, ticket);
CREATE INDEX drafts_by_recipient ON drafts (recipient_seq) WHERE recipient_seq IS NOT NULL;

-- A draft has one version, and more where a page was saved that did not begin from the last one.
CREATE TABLE draft_versions (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    draft_seq   INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    key_seq     INTEGER NOT NULL,
    request_seq INTEGER NOT NULL,
    id          TEXT NOT NULL,
    saved_at    INTEGER NOT NULL,
    size        INTEGER NOT NULL,  -- what it counts for in the quotas
    post        TEXT NOT NULL      -- all that the page held, URL-encoded
) STRICT;
CREATE INDEX draft_versions_by_draft ON draft_versions (draft_seq);
CREATE INDEX draft_versions_by_request ON draft_versions (request_seq);

-- The uploads that a version refers to, which are not deleted to make room.
CREATE TABLE draft_files (
    version_seq INTEGER NOT NULL REFERENCES draft_versions ON DELETE CASCADE,
    file_seq    INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    PRIMARY KEY (version_seq, file_seq)
) STRICT, WITHOUT ROWID;
CREATE INDEX draft_files_by_file ON draft_files (file_seq);

-- Drafts share the uploads' quotas.
CREATE TRIGGER draft_version_comes AFTER INSERT ON draft_versions BEGIN
    UPDATE requests SET upload_bytes = upload_bytes + new.size WHERE seq = new.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes + new.size WHERE seq = new.key_seq;
END;
CREATE TRIGGER draft_version_goes AFTER DELETE ON draft_versions BEGIN
    UPDATE requests SET upload_bytes = upload_bytes - old.size WHERE seq = old.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes - old.size WHERE seq = old.key_seq;
END;

-- Set from a request's end, or the reissue of its open link, until the sweep has dealt with
-- the drafts and uploads that can no longer be sent. They may be too many for one write.
ALTER TABLE requests ADD COLUMN unsent_left INTEGER NOT NULL DEFAULT 0;
CREATE INDEX requests_with_unsent_left ON requests (unsent_left) WHERE unsent_left = 1;

-- An unsent file waits for as long as it can still be sent. Only one that cannot, or that is unfinished, has a time to go.
ALTER TABLE files ADD COLUMN delete_at INTEGER;
UPDATE files SET delete_at = created_at + 86400000
WHERE response_number IS NULL AND NOT held AND (
    sha256 IS NULL
    OR (SELECT ended FROM requests WHERE seq = files.request_seq) != ''
    OR EXISTS (SELECT 1 FROM responses WHERE recipient_seq = files.recipient_seq));
CREATE INDEX files_by_deletion ON files (delete_at) WHERE delete_at IS NOT NULL;
DROP INDEX files_unsent;
CREATE INDEX files_waiting_by_request ON files (request_seq, created_at) WHERE response_number IS NULL AND NOT held AND delete_at IS NULL;
CREATE INDEX files_waiting_by_key ON files (key_seq, created_at) WHERE response_number IS NULL AND NOT held AND delete_at IS NULL;
