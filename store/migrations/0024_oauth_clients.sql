-- A grant is one sign-in of a client, which an admin can see and end. Earlier ones did not record their times.
ALTER TABLE oauth_grants ADD COLUMN id TEXT NOT NULL DEFAULT '';
ALTER TABLE oauth_grants ADD COLUMN client_name TEXT NOT NULL DEFAULT '';  -- as the consent page had it
ALTER TABLE oauth_grants ADD COLUMN vouched_by TEXT NOT NULL DEFAULT '';   -- the host of its metadata document, if that was read
ALTER TABLE oauth_grants ADD COLUMN created_at INTEGER;
ALTER TABLE oauth_grants ADD COLUMN refreshed_at INTEGER;
UPDATE oauth_grants SET id = 'grant_' || seq, client_name = (SELECT name FROM oauth_clients WHERE oauth_clients.seq = client_seq);
CREATE UNIQUE INDEX oauth_grants_by_id ON oauth_grants (id);
CREATE INDEX oauth_grants_by_key ON oauth_grants (key_seq);

-- When a key was last rotated, and a keyed hash of the form that did it, by which a repeat of that form is known.
ALTER TABLE keys ADD COLUMN rotated_at INTEGER;
ALTER TABLE keys ADD COLUMN rotation_mark TEXT NOT NULL DEFAULT '';
-- Counts the changes to its settings, so that a form notices one that has been taken back.
ALTER TABLE keys ADD COLUMN edits INTEGER NOT NULL DEFAULT 0;

-- Finds the audit entries whose changes name a person. The addresses themselves are sealed in the entry, in this order.
CREATE TABLE audit_mentions (
    audit_seq  INTEGER NOT NULL REFERENCES audit ON DELETE CASCADE,
    email_hash BLOB NOT NULL,
    ordinal    INTEGER NOT NULL,
    PRIMARY KEY (audit_seq, email_hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX audit_mentions_by_email ON audit_mentions (email_hash);
