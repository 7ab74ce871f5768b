-- A file without a request is its key's own, sent to be attached. It has a time to go until a request that is no preview has it.
-- From then on it is held, and goes with the last request that has it.
ALTER TABLE files ALTER COLUMN request_seq DROP NOT NULL;

-- Their order and their names are in the request's content.
CREATE TABLE attachments (
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    file_seq    INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    PRIMARY KEY (request_seq, file_seq)
) STRICT, WITHOUT ROWID;
CREATE INDEX attachments_by_file ON attachments (file_seq);

CREATE TRIGGER attachment_goes AFTER DELETE ON attachments BEGIN
    DELETE FROM files WHERE seq = old.file_seq AND held AND NOT EXISTS (SELECT 1 FROM attachments WHERE file_seq = old.file_seq);
END;
