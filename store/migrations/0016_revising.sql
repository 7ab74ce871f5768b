-- These are ids, since either request may outlast the other.
ALTER TABLE requests ADD COLUMN revises TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN revised_by TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;  -- it was open until it was revised

-- A revision has copies of all that it shows of the requests before it, so that it outlasts them.
CREATE TABLE carryovers (
    recipient_seq INTEGER PRIMARY KEY REFERENCES recipients ON DELETE CASCADE,
    follows       INTEGER NOT NULL,  -- a recipient, who may be gone; their seqs are never reused
    version       TEXT NOT NULL,
    decided       INTEGER NOT NULL,
    slot          INTEGER,
    sealed        BLOB
) STRICT;
CREATE INDEX carryovers_by_followed ON carryovers (follows);

CREATE TABLE earlier_versions (
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    request_id  TEXT NOT NULL,  -- of the earlier request
    created_at  INTEGER NOT NULL,
    slot        INTEGER,
    sealed      BLOB,
    PRIMARY KEY (request_seq, request_id)
) STRICT;

CREATE TABLE earlier_comments (
    request_seq       INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    number            INTEGER NOT NULL,
    email_hash        BLOB,
    stage             INTEGER NOT NULL,
    decision          TEXT NOT NULL,
    changes_requested INTEGER NOT NULL,
    unverified        INTEGER NOT NULL,
    submitted_at      INTEGER NOT NULL,
    slot              INTEGER,
    sealed            BLOB,
    PRIMARY KEY (request_seq, number)
) STRICT;
CREATE INDEX earlier_comments_by_email ON earlier_comments (email_hash) WHERE email_hash IS NOT NULL;

CREATE TRIGGER carryovers_deleted AFTER DELETE ON carryovers WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER earlier_versions_deleted AFTER DELETE ON earlier_versions WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER earlier_comments_deleted AFTER DELETE ON earlier_comments WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;

-- A copy reads the chunks of the file that was uploaded, which go with the last row that reads them.
ALTER TABLE files ADD COLUMN copy_of INTEGER;
CREATE INDEX files_by_original ON files (copy_of) WHERE copy_of IS NOT NULL;

DROP TRIGGER file_goes;
CREATE TRIGGER file_goes AFTER DELETE ON files BEGIN
    UPDATE requests SET upload_bytes = upload_bytes - old.size WHERE seq = old.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes - old.size WHERE seq = old.key_seq;
    INSERT INTO dropped_files SELECT coalesce(old.copy_of, old.seq)
    WHERE NOT EXISTS (SELECT 1 FROM files WHERE seq = old.copy_of)
      AND NOT EXISTS (SELECT 1 FROM files WHERE copy_of = coalesce(old.copy_of, old.seq));
END;
