-- A request whose people take several writes to store, and then to invite. Until it is published, its own row passes for a preview's.
CREATE TABLE stagings (
    request_seq     INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    published       INTEGER NOT NULL DEFAULT 0,
    invited_through INTEGER NOT NULL DEFAULT 0,  -- a recipient's seq
    last_recipient  INTEGER NOT NULL DEFAULT 0   -- those after it were added, and invited, by an update
) STRICT;

-- How far a large form's people are known to have responded or to be barred by their key.
CREATE TABLE answerer_searches (
    request_seq INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    policy_hash BLOB NOT NULL,
    after_seq   INTEGER NOT NULL,
    unfinished  INTEGER NOT NULL  -- nobody who may answer has been found yet, and there are more to look at
) STRICT;
CREATE INDEX answerer_searches_unfinished ON answerer_searches (unfinished) WHERE unfinished = TRUE;
