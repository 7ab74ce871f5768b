-- A tool call that people are asked about. Its arguments are in its request's content.
CREATE TABLE gate_calls (
    request_seq  INTEGER PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    gate         TEXT NOT NULL,
    key_seq      INTEGER NOT NULL REFERENCES keys,  -- the caller's; the request is the gate's own
    call_hash    BLOB NOT NULL,  -- keyed; the same for the same call
    terms_hash   BLOB,  -- keyed; of the gate's settings, if it is a server's
    state        TEXT NOT NULL,
    claimant_hash    BLOB,  -- keyed; of the callId or the task that used the approval
    used_at      INTEGER,
    alive_until  INTEGER,  -- while it runs, its process keeps putting this off
    told         INTEGER NOT NULL DEFAULT 0,  -- the agent has heard how it ended
    result_until INTEGER,  -- set while the tool's result is kept
    slot         INTEGER,
    sealed       BLOB
) STRICT;
CREATE INDEX gate_calls_by_hash ON gate_calls (call_hash, request_seq);
CREATE INDEX gate_calls_by_gate ON gate_calls (gate, request_seq);
CREATE INDEX gate_calls_held ON gate_calls (key_seq, gate) WHERE state = 'held';
CREATE INDEX gate_calls_with_result ON gate_calls (result_until) WHERE result_until IS NOT NULL;
CREATE TRIGGER gate_calls_deleted AFTER DELETE ON gate_calls WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER gate_calls_resealed AFTER UPDATE OF slot ON gate_calls WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;

-- All calls, also those that a rule settled, of which nothing else is stored.
CREATE TABLE gate_counts (
    gate    TEXT NOT NULL,
    tool    TEXT NOT NULL,
    outcome TEXT NOT NULL,
    calls   INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    PRIMARY KEY (gate, tool, outcome)
) STRICT, WITHOUT ROWID;
