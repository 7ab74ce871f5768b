-- An approval becomes stages, seats and decisions, from which its verdict is worked out.

ALTER TABLE keys ADD COLUMN min_retention INTEGER NOT NULL DEFAULT 0;  -- nanoseconds
ALTER TABLE keys ADD COLUMN allow_edition INTEGER NOT NULL DEFAULT 0;  -- counts the times that allow_recipients was narrowed
-- Set until a new policy has been applied to every open request. All are due, since none has been judged on this model.
ALTER TABLE keys ADD COLUMN unenforced_since INTEGER;
UPDATE keys SET unenforced_since = 1;

CREATE TABLE approvals (
    request_seq   INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    proof         TEXT NOT NULL,
    min_approvals INTEGER NOT NULL,
    action        TEXT NOT NULL DEFAULT ''  -- the digest that the verdict is on
) STRICT;

CREATE TABLE stages (
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    number      INTEGER NOT NULL,  -- from 1
    policy      TEXT NOT NULL,
    PRIMARY KEY (request_seq, number)
) STRICT, WITHOUT ROWID;

-- Everyone who was ever asked. A seat outlasts its recipient, and erasing blanks its name and address.
CREATE TABLE seats (
    seq            INTEGER PRIMARY KEY AUTOINCREMENT,
    request_seq    INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    stage          INTEGER NOT NULL,
    recipient_id   TEXT NOT NULL,
    recipient_seq  INTEGER,  -- NULL once the seat is vacant
    name           TEXT NOT NULL,
    email          TEXT NOT NULL,
    email_hash     BLOB,
    action         TEXT NOT NULL DEFAULT '',    -- the digest of what they are asked; '' where it is to be worked out
    stand_in_after INTEGER NOT NULL DEFAULT 0,  -- nanoseconds
    passed_from    INTEGER NOT NULL DEFAULT 0,  -- the seat that delegated to this one
    vacancy        TEXT NOT NULL DEFAULT '',
    erased_under   INTEGER NOT NULL DEFAULT 0   -- the key's allow_edition at the time
) STRICT;
CREATE INDEX seats_by_request ON seats (request_seq);
CREATE INDEX seats_by_email ON seats (email_hash) WHERE email_hash IS NOT NULL;

-- Rows are only added. They hold nothing personal: the words are in responses and confirmations.
CREATE TABLE decisions (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    seat_seq    INTEGER NOT NULL,
    choice      TEXT NOT NULL,
    evidence    TEXT NOT NULL,
    action      TEXT NOT NULL DEFAULT '',
    at          INTEGER  -- NULL where it was erased before this table existed
) STRICT;
CREATE INDEX decisions_by_request ON decisions (request_seq);

-- What an approval's page showed before an update, so that whoever had it open sees the change.
CREATE TABLE revisions (
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    revision    INTEGER NOT NULL,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    reason      TEXT NOT NULL,
    schema      TEXT NOT NULL,
    sections    TEXT NOT NULL,
    needed      INTEGER NOT NULL,
    people      INTEGER NOT NULL,
    PRIMARY KEY (request_seq, revision)
) STRICT;

-- Links that no longer work, so that their page can say why.
CREATE TABLE retired_links (
    link_hash   BLOB PRIMARY KEY,
    request_seq INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    reason      TEXT NOT NULL,
    locale      TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX retired_links_by_request ON retired_links (request_seq);

ALTER TABLE recipients ADD COLUMN replaces_link INTEGER NOT NULL DEFAULT 0;  -- this very person had another

INSERT INTO approvals (request_seq, proof, min_approvals)
SELECT seq, CASE WHEN sealed THEN 'code and link by mail' WHEN verify THEN 'code' ELSE 'none' END, needed
FROM requests WHERE mode = 'approval';

INSERT INTO stages (request_seq, number, policy) SELECT seq, 1, policy FROM requests WHERE mode = 'approval';

INSERT INTO seats (seq, request_seq, stage, recipient_id, recipient_seq, name, email, email_hash)
SELECT p.seq, request_seq, 1, id, p.seq, name, email, email_hash FROM recipients p JOIN approvals USING (request_seq);

-- Of people who were erased, only the counts are left. Each gets a seat, and those who had decided a decision.
CREATE TEMP TABLE erased AS
WITH RECURSIVE
    numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 500),
    missing AS MATERIALIZED (
        SELECT * FROM (
            SELECT seq, verify,
                asked - (SELECT count(*) FROM recipients WHERE request_seq = r.seq) AS people,
                answered - (SELECT count(*) FROM responses WHERE request_seq = r.seq AND decision = 'approved') AS approvals,
                declined - (SELECT count(*) FROM responses WHERE request_seq = r.seq AND decision = 'declined') AS refusals
            FROM requests r WHERE mode = 'approval' AND NOT preview)
        WHERE people > 0)
SELECT (SELECT coalesce(max(seq), 0) FROM seats) + row_number() OVER (ORDER BY seq, n) AS seat_seq, seq AS request_seq,
    CASE WHEN n <= approvals THEN 'approved' WHEN n <= approvals + refusals THEN 'declined' END AS choice,
    CASE WHEN verify THEN 'code' ELSE 'shared link' END AS evidence
FROM missing JOIN numbers ON n <= people;

INSERT INTO seats (seq, request_seq, stage, recipient_id, name, email, vacancy)
SELECT seat_seq, request_seq, 1, '', '', '', 'erased' FROM erased;

INSERT INTO decisions (request_seq, seat_seq, choice, evidence)
SELECT request_seq, seat_seq, choice, evidence FROM erased WHERE choice IS NOT NULL;

DROP TABLE erased;

INSERT INTO decisions (request_seq, seat_seq, choice, evidence, at)
SELECT request_seq, recipient_seq, decision, CASE verified WHEN 'email' THEN 'code' ELSE 'shared link' END, submitted_at
FROM approvals JOIN responses USING (request_seq) ORDER BY request_seq, number;

-- A code that an update had ended confirms nothing. One that still waits fixes its approval from here on.
UPDATE confirmations SET id = ''
WHERE revision != (SELECT r.revision FROM requests r JOIN recipients p ON p.request_seq = r.seq WHERE p.seq = recipient_seq);

INSERT INTO decisions (request_seq, seat_seq, choice, evidence, at)
SELECT request_seq, recipient_seq, decision, 'unconfirmed', expires_at - 600000
FROM confirmations c JOIN recipients p ON p.seq = recipient_seq WHERE c.id != '';

ALTER TABLE confirmations DROP COLUMN revision;
ALTER TABLE confirmations DROP COLUMN link_counter;
ALTER TABLE confirmations ADD COLUMN post TEXT NOT NULL DEFAULT '';  -- all that the page held, URL-encoded
ALTER TABLE confirmations ADD COLUMN email_status TEXT NOT NULL DEFAULT '';
ALTER TABLE confirmations ADD COLUMN last_try BLOB;  -- the same for a wrong code that is sent twice from one page
UPDATE confirmations SET email_status = coalesce((
    SELECT CASE state WHEN 'done' THEN 'sent' WHEN 'waiting' THEN 'queued' END FROM jobs
    WHERE request_seq = (SELECT request_seq FROM recipients WHERE seq = recipient_seq) AND purpose = 'code' AND subject_seq = recipient_seq
    ORDER BY seq DESC LIMIT 1), 'failed')
WHERE id != '';

-- A file that came with a decision stays while that waits for its code.
ALTER TABLE files ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
DROP INDEX files_unsent;
CREATE INDEX files_unsent ON files (created_at) WHERE response_number IS NULL AND NOT held;

-- Recorded with the end, so that a list needs no seats.
ALTER TABLE requests ADD COLUMN verdict TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN unverified INTEGER NOT NULL DEFAULT 0;
UPDATE requests SET verdict = CASE WHEN ended != 'complete' THEN ended WHEN answered >= needed THEN 'approved' ELSE 'declined' END
WHERE mode = 'approval' AND ended != '';
UPDATE requests SET unverified = 1
WHERE verdict IN ('approved', 'declined')
    AND EXISTS (SELECT 1 FROM decisions WHERE request_seq = requests.seq AND choice = requests.verdict AND evidence = 'shared link');

ALTER TABLE requests DROP COLUMN policy;
ALTER TABLE requests DROP COLUMN needed;
ALTER TABLE requests DROP COLUMN verify;
ALTER TABLE requests DROP COLUMN sealed;

-- The audit log now has approvals and refusals too. It holds addresses, and never a title, details or a comment.
ALTER TABLE audit ADD COLUMN key_seq INTEGER;
ALTER TABLE audit ADD COLUMN recipient_id TEXT NOT NULL DEFAULT '';
ALTER TABLE audit ADD COLUMN email TEXT NOT NULL DEFAULT '';
ALTER TABLE audit ADD COLUMN email_hash BLOB;
ALTER TABLE audit ADD COLUMN decision TEXT NOT NULL DEFAULT '';
ALTER TABLE audit ADD COLUMN verified TEXT NOT NULL DEFAULT '';
ALTER TABLE audit ADD COLUMN verdict TEXT NOT NULL DEFAULT '';
ALTER TABLE audit ADD COLUMN unverified INTEGER NOT NULL DEFAULT 0;
ALTER TABLE audit ADD COLUMN cause TEXT NOT NULL DEFAULT '';
ALTER TABLE audit ADD COLUMN action_sha256 TEXT NOT NULL DEFAULT '';
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_email ON audit (email_hash) WHERE email_hash IS NOT NULL;

-- Stored approvals go on record too, or their key could still erase them without a trace. Their pages promised
-- that the addresses go with them, so those stay out. The log is written anew, to keep it in the order of time.
CREATE TEMP TABLE record AS
SELECT at, 0 AS step, seq AS turn, actor, action, target, NULL AS key_seq,
    '' AS recipient_id, '' AS decision, '' AS verified, '' AS verdict, 0 AS unverified
FROM audit
UNION ALL
SELECT r.created_at, 1, s.seq, k.name || ' (key)', 'approval ask', r.id, k.seq, s.recipient_id, '', '', '', 0
FROM seats s JOIN requests r ON r.seq = s.request_seq JOIN keys k ON k.seq = r.key_seq WHERE NOT r.preview
UNION ALL
SELECT coalesce(d.at, r.created_at), 2, d.seq, trim(s.recipient_id || ' (link)'),
    iif(evidence = 'unconfirmed', 'approval hold', 'approval decide'), r.id, r.key_seq, s.recipient_id, choice,
    CASE evidence WHEN 'code' THEN 'email' WHEN 'unconfirmed' THEN 'none' ELSE 'link' END, '', evidence = 'shared link'
FROM decisions d JOIN seats s ON s.seq = d.seat_seq JOIN requests r ON r.seq = d.request_seq WHERE NOT r.preview
UNION ALL
SELECT ended_at, 3, seq, 'sayso', 'approval verdict', id, key_seq, '', '', '', verdict, unverified
FROM requests WHERE verdict != '' AND NOT preview;

DELETE FROM audit;
INSERT INTO audit (at, actor, action, target, key_seq, recipient_id, decision, verified, verdict, unverified)
SELECT at, actor, action, target, key_seq, recipient_id, decision, verified, verdict, unverified FROM record ORDER BY at, step, turn;
DROP TABLE record;
