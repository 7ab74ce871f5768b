ALTER TABLE keys ADD COLUMN require_sso INTEGER NOT NULL DEFAULT 0;
ALTER TABLE site ADD COLUMN has_provider INTEGER NOT NULL DEFAULT 0;

ALTER TABLE sign_ins ADD COLUMN area TEXT NOT NULL DEFAULT 'dashboard';  -- what it opens: that, or a person's inbox
ALTER TABLE sign_ins ADD COLUMN proved_at INTEGER;  -- when its holder last signed in at the provider, by the provider's word
CREATE INDEX sign_ins_by_area ON sign_ins (area, spent);
CREATE INDEX sign_ins_by_email ON sign_ins (email_hash) WHERE email_hash IS NOT NULL;
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at);

ALTER TABLE seats ADD COLUMN deputy_named_at INTEGER;  -- where an absence passed it on: when its holder had named their deputy

-- A time in which a person's approvals go to their deputy.
CREATE TABLE absences (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    email_hash  BLOB NOT NULL UNIQUE,
    deputy_hash BLOB NOT NULL,
    named_at    INTEGER NOT NULL,
    begins_at   INTEGER NOT NULL,
    ends_at     INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,  -- its beginning, until the approvals that waited then have been passed on, and afterwards its end
    slot        INTEGER,
    sealed      BLOB
) STRICT;
CREATE INDEX absences_by_deputy ON absences (deputy_hash);
CREATE INDEX absences_due ON absences (due_at);
CREATE TRIGGER absences_deleted AFTER DELETE ON absences WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
