-- The tables of format 26. SQLite's migrations say what the columns mean.
--
-- A table comes after those that it refers to. Text that is indexed sorts by its bytes, as in SQLite and Go.
-- An index names seq where SQLite's relies on having the row's at its end.

CREATE TABLE data_format (version bigint NOT NULL);
INSERT INTO data_format VALUES (0);

-- The seq that each table took last. The writer hands them out, under its lock.
CREATE TABLE last_seqs (name text PRIMARY KEY, seq bigint NOT NULL);

-- The number of each process's last commit, which tells it whether one was kept whose reply it lost.
CREATE TABLE last_commits (writer bigint PRIMARY KEY, number bigint NOT NULL, at timestamptz NOT NULL);

CREATE TABLE slots (
    seq bigint PRIMARY KEY,
    key bytea NOT NULL CHECK (length(key) = 60)
);
-- Or pg_stats would keep a sample of the keys, deleted ones among them.
ALTER TABLE slots ALTER key SET STATISTICS 0;

CREATE TABLE site (
    one                bigint PRIMARY KEY CHECK (one = 1),
    fingerprint        bytea,
    listen             text NOT NULL DEFAULT '',
    base_url           text NOT NULL DEFAULT '',
    can_mail           boolean NOT NULL DEFAULT FALSE,
    reports_read_until bigint,
    ran_at             bigint,
    other_channels     text NOT NULL DEFAULT '',
    pauses             text NOT NULL DEFAULT '',
    has_provider       boolean NOT NULL DEFAULT FALSE
);
INSERT INTO site (one) VALUES (1);

CREATE TABLE keys (
    seq              bigint PRIMARY KEY,
    id               text COLLATE "C" NOT NULL UNIQUE,
    name             text COLLATE "C" NOT NULL,
    hash             bytea UNIQUE,
    allow_edition    bigint NOT NULL DEFAULT 0,
    require_verify   boolean NOT NULL DEFAULT FALSE,
    min_approvals    bigint NOT NULL DEFAULT 0,
    no_open_links    boolean NOT NULL DEFAULT FALSE,
    min_retention    bigint NOT NULL DEFAULT 0,
    unenforced_since bigint,
    rotations        bigint NOT NULL DEFAULT 0,
    rotations_before bigint NOT NULL DEFAULT 0,
    overlap_ends     bigint,
    upload_bytes     bigint NOT NULL DEFAULT 0,
    created_at       bigint NOT NULL,
    revoked_at       bigint,
    stamp            bigint NOT NULL DEFAULT 0,
    slot             bigint,
    sealed           bytea,
    leaked_at        bigint,
    require_sso      boolean NOT NULL DEFAULT FALSE,
    rotated_at       bigint,
    rotation_mark    text NOT NULL DEFAULT '',
    edits            bigint NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX keys_by_name ON keys (lower(name)) WHERE revoked_at IS NULL;
INSERT INTO keys (seq, id, name, created_at) VALUES (1, 'key_local', 'local', floor(extract(epoch FROM now())) * 1000);

CREATE TABLE epochs (
    epoch      bigint PRIMARY KEY,
    last_event bigint NOT NULL
);

CREATE TABLE clock_jumps (
    seq      bigint PRIMARY KEY,
    seen_at  bigint NOT NULL,
    ahead    bigint NOT NULL,
    held_for bigint NOT NULL
);

CREATE TABLE readiness (
    seq    bigint PRIMARY KEY CHECK (seq = 1),
    filler bytea NOT NULL
);

CREATE TABLE address_groups (
    name      text COLLATE "C" PRIMARY KEY,
    by_server boolean NOT NULL,
    slot      bigint,
    sealed    bytea
);

CREATE TABLE opt_outs (
    key_seq    bigint NOT NULL REFERENCES keys,
    email_hash bytea NOT NULL,
    PRIMARY KEY (key_seq, email_hash)
);

CREATE TABLE requests (
    seq              bigint PRIMARY KEY,
    id               text COLLATE "C" NOT NULL UNIQUE,
    key_seq          bigint NOT NULL REFERENCES keys,
    mode             text NOT NULL,
    preview          boolean NOT NULL,
    link_hash        bytea,
    link_counter     bigint NOT NULL DEFAULT 0,
    revision         bigint NOT NULL,
    send_email       boolean NOT NULL,
    notify_email     text NOT NULL,
    asked            bigint NOT NULL,
    answered         bigint NOT NULL DEFAULT 0,
    declined         bigint NOT NULL DEFAULT 0,
    upload_bytes     bigint NOT NULL DEFAULT 0,
    created_at       bigint NOT NULL,
    expires_at       bigint NOT NULL,
    ended            text COLLATE "C" NOT NULL DEFAULT '',
    ended_at         bigint,
    verdict          text NOT NULL DEFAULT '',
    unverified       boolean NOT NULL DEFAULT FALSE,
    unsent_left      boolean NOT NULL DEFAULT FALSE,
    retention        bigint NOT NULL,
    delete_at        bigint NOT NULL,
    idempotency_hash bytea,
    stamp            bigint NOT NULL DEFAULT 0,
    slot             bigint,
    sealed           bytea,
    revises          text NOT NULL DEFAULT '',
    revised_by       text NOT NULL DEFAULT '',
    superseded       boolean NOT NULL DEFAULT FALSE,
    CHECK (answered + declined <= asked)
);
CREATE INDEX requests_by_key ON requests (key_seq, seq);
CREATE INDEX requests_by_key_and_end ON requests (key_seq, ended, seq);
CREATE INDEX requests_by_expiry ON requests (expires_at, preview) WHERE ended = '';
CREATE INDEX requests_by_deletion ON requests (delete_at);
CREATE UNIQUE INDEX requests_by_link ON requests (link_hash) WHERE link_hash IS NOT NULL;
CREATE UNIQUE INDEX requests_by_idempotency ON requests (key_seq, idempotency_hash) WHERE idempotency_hash IS NOT NULL;
CREATE INDEX requests_open ON requests (seq) WHERE ended = '';
CREATE INDEX requests_ended ON requests (ended, seq) WHERE ended != '';
CREATE INDEX requests_with_unsent_left ON requests (unsent_left) WHERE unsent_left = TRUE;
CREATE INDEX requests_kept_late ON requests (delete_at) WHERE delete_at > ended_at + retention / 1000000;
CREATE INDEX requests_by_key_and_expiry ON requests (key_seq, expires_at, preview) WHERE ended = '';

CREATE TABLE headings (
    request_seq bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    slot        bigint,
    sealed      bytea
);

CREATE TABLE contents (
    request_seq bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    locale      text NOT NULL,
    accent      text NOT NULL,
    slot        bigint,
    sealed      bytea
);

CREATE TABLE revisions (
    request_seq bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    revision    bigint NOT NULL,
    needed      bigint NOT NULL,
    people      bigint NOT NULL,
    slot        bigint,
    sealed      bytea,
    PRIMARY KEY (request_seq, revision)
);

CREATE TABLE stagings (
    request_seq     bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    published       boolean NOT NULL DEFAULT FALSE,
    invited_through bigint NOT NULL DEFAULT 0,
    last_recipient  bigint NOT NULL DEFAULT 0
);

CREATE TABLE answerer_searches (
    request_seq bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    policy_hash bytea NOT NULL,
    after_seq   bigint NOT NULL,
    unfinished  boolean NOT NULL
);
CREATE INDEX answerer_searches_unfinished ON answerer_searches (unfinished) WHERE unfinished = TRUE;

CREATE TABLE restored_requests (
    request_seq bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    epoch       bigint NOT NULL,
    responses   bigint NOT NULL,
    ended       boolean NOT NULL DEFAULT FALSE,
    PRIMARY KEY (request_seq, epoch)
);

CREATE TABLE request_calls (
    request_seq bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    calls       bigint NOT NULL,
    finished    boolean NOT NULL
);

CREATE TABLE tasks (
    seq          bigint PRIMARY KEY,
    id           text COLLATE "C" NOT NULL UNIQUE,
    request_seq  bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    input        text NOT NULL,
    known        bigint NOT NULL,
    created_at   bigint NOT NULL,
    cancelled_at bigint
);
CREATE INDEX tasks_by_request ON tasks (request_seq, seq);

CREATE TABLE recipients (
    seq           bigint PRIMARY KEY,
    id            text NOT NULL,
    request_seq   bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    link_hash     bytea NOT NULL UNIQUE,
    link_counter  bigint NOT NULL,
    replaces_link boolean NOT NULL DEFAULT FALSE,
    email_hash    bytea,
    slot          bigint,
    sealed        bytea,
    reaches       text NOT NULL DEFAULT ''
);
CREATE INDEX recipients_by_email ON recipients (email_hash, seq) WHERE email_hash IS NOT NULL;
CREATE INDEX recipients_by_request ON recipients (request_seq, seq);

CREATE TABLE retired_links (
    link_hash   bytea PRIMARY KEY,
    request_seq bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    reason      text NOT NULL,
    locale      text NOT NULL,
    seat_seq    bigint NOT NULL DEFAULT 0
);
CREATE INDEX retired_links_by_request ON retired_links (request_seq);

CREATE TABLE carryovers (
    recipient_seq bigint PRIMARY KEY REFERENCES recipients ON DELETE CASCADE,
    follows       bigint NOT NULL,
    version       text NOT NULL,
    decided       boolean NOT NULL,
    slot          bigint,
    sealed        bytea
);
CREATE INDEX carryovers_by_followed ON carryovers (follows);

CREATE TABLE responses (
    seq               bigint PRIMARY KEY,
    id                text NOT NULL,
    request_seq       bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    number            bigint NOT NULL,
    recipient_seq     bigint REFERENCES recipients ON DELETE CASCADE,
    ticket            bytea,
    proof             bytea,
    submitted_at      bigint NOT NULL,
    decision          text NOT NULL,
    verified          text NOT NULL,
    slot              bigint,
    sealed            bytea,
    changes_requested boolean NOT NULL DEFAULT FALSE,
    UNIQUE (request_seq, number)
);
CREATE UNIQUE INDEX responses_by_recipient ON responses (recipient_seq) WHERE recipient_seq IS NOT NULL;
CREATE UNIQUE INDEX responses_by_proof ON responses (request_seq, proof) WHERE proof IS NOT NULL;
CREATE UNIQUE INDEX responses_by_ticket ON responses (request_seq, ticket) WHERE ticket IS NOT NULL;

CREATE TABLE approvals (
    request_seq   bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    proof         text NOT NULL,
    min_approvals bigint NOT NULL,
    slot          bigint,
    sealed        bytea,
    next_call_at  bigint
);
CREATE INDEX approvals_by_next_call ON approvals (next_call_at) WHERE next_call_at IS NOT NULL;

CREATE TABLE stages (
    request_seq bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    number      bigint NOT NULL,
    policy      text NOT NULL,
    PRIMARY KEY (request_seq, number)
);

CREATE TABLE seats (
    seq             bigint PRIMARY KEY,
    request_seq     bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    stage           bigint NOT NULL,
    recipient_id    text NOT NULL,
    recipient_seq   bigint,
    email_hash      bytea,
    stand_in_after  bigint NOT NULL DEFAULT 0,
    passed_from     bigint NOT NULL DEFAULT 0,
    vacancy         text NOT NULL DEFAULT '',
    erased_under    bigint NOT NULL DEFAULT 0,
    slot            bigint,
    sealed          bytea,
    asked_at        bigint,
    left_at         bigint,
    left_by         text NOT NULL DEFAULT '',
    deputy_named_at bigint
);
CREATE INDEX seats_by_request ON seats (request_seq, seq);
CREATE INDEX seats_by_email ON seats (email_hash) WHERE email_hash IS NOT NULL;

CREATE TABLE decisions (
    seq               bigint PRIMARY KEY,
    request_seq       bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    seat_seq          bigint NOT NULL,
    choice            text NOT NULL,
    evidence          text NOT NULL,
    at                bigint,
    slot              bigint,
    sealed            bytea,
    changes_requested boolean NOT NULL DEFAULT FALSE
);
CREATE INDEX decisions_by_request ON decisions (request_seq, seq);

CREATE TABLE confirmations (
    recipient_seq     bigint PRIMARY KEY REFERENCES recipients ON DELETE CASCADE,
    id                text NOT NULL,
    expires_at        bigint,
    email_status      text NOT NULL,
    ticket            bytea,
    decision          text NOT NULL,
    codes             bigint NOT NULL,
    codes_since       bigint,
    tries             bigint NOT NULL,
    last_try          bytea,
    lockouts          bigint NOT NULL,
    locked_until      bigint,
    slot              bigint,
    sealed            bytea,
    changes_requested boolean NOT NULL DEFAULT FALSE
);

CREATE TABLE earlier_versions (
    request_seq bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    request_id  text COLLATE "C" NOT NULL,
    created_at  bigint NOT NULL,
    slot        bigint,
    sealed      bytea,
    PRIMARY KEY (request_seq, request_id)
);

CREATE TABLE earlier_comments (
    request_seq       bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    number            bigint NOT NULL,
    email_hash        bytea,
    stage             bigint NOT NULL,
    decision          text NOT NULL,
    changes_requested boolean NOT NULL,
    unverified        boolean NOT NULL,
    submitted_at      bigint NOT NULL,
    slot              bigint,
    sealed            bytea,
    PRIMARY KEY (request_seq, number)
);
CREATE INDEX earlier_comments_by_email ON earlier_comments (email_hash) WHERE email_hash IS NOT NULL;

CREATE TABLE files (
    seq             bigint PRIMARY KEY,
    id              text COLLATE "C" NOT NULL UNIQUE,
    key_seq         bigint NOT NULL,
    request_seq     bigint REFERENCES requests ON DELETE CASCADE,
    recipient_seq   bigint REFERENCES recipients ON DELETE CASCADE,
    response_number bigint,
    held            boolean NOT NULL DEFAULT FALSE,
    inline          boolean NOT NULL,
    size            bigint NOT NULL DEFAULT 0,
    finished        boolean NOT NULL DEFAULT FALSE,
    created_at      bigint NOT NULL,
    delete_at       bigint,
    slot            bigint NOT NULL,
    sealed          bytea NOT NULL,
    copy_of         bigint
);
CREATE INDEX files_by_response ON files (request_seq, response_number, seq);
CREATE INDEX files_by_recipient ON files (recipient_seq) WHERE recipient_seq IS NOT NULL;
CREATE INDEX files_by_deletion ON files (delete_at) WHERE delete_at IS NOT NULL;
CREATE INDEX files_waiting_by_request ON files (request_seq, created_at) WHERE response_number IS NULL AND NOT held AND delete_at IS NULL;
CREATE INDEX files_waiting_by_key ON files (key_seq, created_at) WHERE response_number IS NULL AND NOT held AND delete_at IS NULL;
CREATE INDEX files_by_original ON files (copy_of) WHERE copy_of IS NOT NULL;

CREATE TABLE chunks (
    file_seq bigint NOT NULL,
    start    bigint NOT NULL,
    sealed   bytea NOT NULL,
    PRIMARY KEY (file_seq, start)
);
-- Ciphertext does not compress, so trying is wasted.
ALTER TABLE chunks ALTER sealed SET STORAGE EXTERNAL;

CREATE TABLE dropped_files (
    file_seq bigint PRIMARY KEY
);

CREATE TABLE attachments (
    request_seq bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    file_seq    bigint NOT NULL REFERENCES files ON DELETE CASCADE,
    PRIMARY KEY (request_seq, file_seq)
);
CREATE INDEX attachments_by_file ON attachments (file_seq);

CREATE TABLE drafts (
    seq             bigint PRIMARY KEY,
    id              text NOT NULL,
    link_hash       bytea NOT NULL UNIQUE,
    origin_hash     bytea NOT NULL,
    ticket          bytea NOT NULL,
    request_seq     bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    recipient_seq   bigint REFERENCES recipients ON DELETE CASCADE,
    response_number bigint NOT NULL DEFAULT 0,
    email_status    text NOT NULL,
    slot            bigint,
    sealed          bytea
);
CREATE INDEX drafts_by_ticket ON drafts (request_seq, ticket);
CREATE INDEX drafts_by_recipient ON drafts (recipient_seq) WHERE recipient_seq IS NOT NULL;

CREATE TABLE draft_versions (
    seq         bigint PRIMARY KEY,
    draft_seq   bigint NOT NULL REFERENCES drafts ON DELETE CASCADE,
    key_seq     bigint NOT NULL,
    request_seq bigint NOT NULL,
    id          text NOT NULL,
    saved_at    bigint NOT NULL,
    size        bigint NOT NULL,
    slot        bigint,
    sealed      bytea
);
CREATE INDEX draft_versions_by_draft ON draft_versions (draft_seq, seq);
CREATE INDEX draft_versions_by_request ON draft_versions (request_seq);

CREATE TABLE draft_files (
    version_seq bigint NOT NULL REFERENCES draft_versions ON DELETE CASCADE,
    file_seq    bigint NOT NULL REFERENCES files ON DELETE CASCADE,
    PRIMARY KEY (version_seq, file_seq)
);
CREATE INDEX draft_files_by_file ON draft_files (file_seq);

CREATE TABLE events (
    seq             bigint PRIMARY KEY,
    id              text NOT NULL,
    key_seq         bigint NOT NULL,
    request_seq     bigint NOT NULL REFERENCES requests ON DELETE CASCADE,
    type            text NOT NULL,
    at              bigint NOT NULL,
    response_number bigint NOT NULL,
    status          text NOT NULL,
    asked           bigint NOT NULL,
    answered        bigint NOT NULL,
    declined        bigint NOT NULL,
    stage           bigint NOT NULL DEFAULT 0
);
CREATE INDEX events_by_key ON events (key_seq, seq);
CREATE INDEX events_by_request ON events (request_seq, seq);

CREATE TABLE tombstones (
    event_seq  bigint PRIMARY KEY,
    event_id   text NOT NULL,
    key_seq    bigint NOT NULL REFERENCES keys,
    request_id text COLLATE "C" NOT NULL UNIQUE,
    mode       text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    at         bigint NOT NULL,
    asked      bigint NOT NULL,
    answered   bigint NOT NULL,
    declined   bigint NOT NULL,
    closed     boolean NOT NULL,
    slot       bigint,
    sealed     bytea
);
CREATE INDEX tombstones_by_key ON tombstones (key_seq, event_seq);
CREATE INDEX tombstones_by_time ON tombstones (at);

CREATE TABLE jobs (
    seq         bigint PRIMARY KEY,
    id          text COLLATE "C" NOT NULL UNIQUE,
    kind        text COLLATE "C" NOT NULL,
    destination text COLLATE "C" NOT NULL,
    purpose     text NOT NULL,
    request_seq bigint REFERENCES requests ON DELETE CASCADE,
    subject_seq bigint NOT NULL,
    chain       bigint NOT NULL,
    follows     boolean NOT NULL,
    state       text COLLATE "C" NOT NULL,
    created_at  bigint NOT NULL,
    due_at      bigint NOT NULL,
    attempts    bigint NOT NULL DEFAULT 0,
    detail      text NOT NULL DEFAULT '',
    failures    bigint NOT NULL DEFAULT 0,
    tried_at    bigint,
    requeued_at bigint,
    held_since  bigint,
    key_seq     bigint
);
CREATE INDEX jobs_due ON jobs (kind, destination, due_at, seq) WHERE state = 'waiting';
CREATE INDEX jobs_by_request ON jobs (request_seq, kind, state, attempts, seq);
CREATE INDEX jobs_by_subject ON jobs (subject_seq) WHERE kind != 'webhook' AND state = 'waiting';
CREATE INDEX jobs_by_outcome ON jobs (attempts, state, kind, seq);
CREATE INDEX jobs_in_trouble ON jobs (kind, state, attempts) WHERE attempts > 0 AND state IN ('waiting', 'failed');
CREATE INDEX jobs_by_attempt ON jobs (kind, state, tried_at) WHERE tried_at IS NOT NULL;
CREATE INDEX jobs_by_key ON jobs (key_seq, kind, state, attempts, seq) WHERE key_seq IS NOT NULL;

CREATE TABLE attempts (
    job_seq bigint NOT NULL REFERENCES jobs ON DELETE CASCADE,
    number  bigint NOT NULL,
    at      bigint NOT NULL,
    code    bigint NOT NULL,
    error   text NOT NULL,
    PRIMARY KEY (job_seq, number)
);

CREATE TABLE messages (
    seq           bigint PRIMARY KEY,
    id            text NOT NULL,
    channel       text NOT NULL,
    destination   text NOT NULL,
    request_seq   bigint REFERENCES requests ON DELETE CASCADE,
    recipient_seq bigint NOT NULL,
    revision      bigint NOT NULL,
    ending        text NOT NULL DEFAULT '',
    ending_since  bigint,
    slot          bigint,
    sealed        bytea
);
CREATE INDEX messages_by_request ON messages (request_seq, recipient_seq) WHERE request_seq IS NOT NULL;
CREATE INDEX messages_ending ON messages (ending_since) WHERE ending_since IS NOT NULL;

CREATE TABLE gate_calls (
    request_seq   bigint PRIMARY KEY REFERENCES requests ON DELETE CASCADE,
    gate          text COLLATE "C" NOT NULL,
    key_seq       bigint NOT NULL REFERENCES keys,
    call_hash     bytea NOT NULL,
    terms_hash    bytea,
    state         text NOT NULL,
    claimant_hash bytea,
    used_at       bigint,
    alive_until   bigint,
    told          boolean NOT NULL DEFAULT FALSE,
    result_until  bigint,
    slot          bigint,
    sealed        bytea
);
CREATE INDEX gate_calls_by_hash ON gate_calls (call_hash, request_seq);
CREATE INDEX gate_calls_by_gate ON gate_calls (gate, request_seq);
CREATE INDEX gate_calls_held ON gate_calls (key_seq, gate) WHERE state = 'held';
CREATE INDEX gate_calls_with_result ON gate_calls (result_until) WHERE result_until IS NOT NULL;

CREATE TABLE gate_counts (
    gate    text COLLATE "C" NOT NULL,
    tool    text COLLATE "C" NOT NULL,
    outcome text COLLATE "C" NOT NULL,
    calls   bigint NOT NULL,
    last_at bigint NOT NULL,
    PRIMARY KEY (gate, tool, outcome)
);

CREATE TABLE reports (
    seq         bigint PRIMARY KEY,
    request_seq bigint REFERENCES requests ON DELETE SET NULL,
    request_id  text COLLATE "C" NOT NULL,
    sender_seq  bigint NOT NULL,
    key_seq     bigint NOT NULL REFERENCES keys,
    at          bigint NOT NULL,
    reason      text NOT NULL,
    slot        bigint,
    sealed      bytea,
    revision    bigint NOT NULL DEFAULT 0,
    saw_earlier boolean NOT NULL DEFAULT FALSE,
    keep_until  bigint,
    sender_hash bytea
);
CREATE INDEX reports_by_request ON reports (request_seq);
CREATE INDEX reports_by_key ON reports (key_seq, seq);
CREATE INDEX reports_by_request_id ON reports (request_id, seq);
CREATE INDEX reports_by_sender ON reports (sender_hash) WHERE sender_hash IS NOT NULL;
CREATE INDEX reports_outliving ON reports (keep_until) WHERE request_seq IS NULL AND keep_until IS NOT NULL;

CREATE TABLE report_copies (
    request_id text COLLATE "C" NOT NULL,
    revision   bigint NOT NULL,
    slot       bigint,
    sealed     bytea,
    PRIMARY KEY (request_id, revision)
);

CREATE TABLE report_marks (
    key_seq    bigint PRIMARY KEY REFERENCES keys,
    read_until bigint NOT NULL
);

CREATE TABLE audit (
    seq          bigint PRIMARY KEY,
    at           bigint NOT NULL,
    action       text NOT NULL,
    target_hash  bytea,
    key_seq      bigint,
    recipient_id text NOT NULL,
    email_hash   bytea,
    decision     text NOT NULL,
    verified     text NOT NULL,
    verdict      text NOT NULL,
    unverified   boolean NOT NULL,
    slot         bigint,
    sealed       bytea
);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_target ON audit (target_hash, seq);
CREATE INDEX audit_by_email ON audit (email_hash) WHERE email_hash IS NOT NULL;

CREATE TABLE audit_mentions (
    audit_seq  bigint NOT NULL REFERENCES audit ON DELETE CASCADE,
    email_hash bytea NOT NULL,
    ordinal    bigint NOT NULL,
    PRIMARY KEY (audit_seq, email_hash)
);
CREATE INDEX audit_mentions_by_email ON audit_mentions (email_hash);

CREATE TABLE sign_ins (
    seq        bigint PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    spent      boolean NOT NULL,
    email_hash bytea,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    slot       bigint,
    sealed     bytea,
    area       text COLLATE "C" NOT NULL DEFAULT 'dashboard',
    proved_at  bigint
);
CREATE INDEX sign_ins_by_area ON sign_ins (area, spent, seq);
CREATE INDEX sign_ins_by_email ON sign_ins (email_hash) WHERE email_hash IS NOT NULL;
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at);

CREATE TABLE absences (
    seq         bigint PRIMARY KEY,
    email_hash  bytea NOT NULL UNIQUE,
    deputy_hash bytea NOT NULL,
    named_at    bigint NOT NULL,
    begins_at   bigint NOT NULL,
    ends_at     bigint NOT NULL,
    due_at      bigint NOT NULL,
    slot        bigint,
    sealed      bytea
);
CREATE INDEX absences_by_deputy ON absences (deputy_hash);
CREATE INDEX absences_due ON absences (due_at);

CREATE TABLE oauth_clients (
    seq           bigint PRIMARY KEY,
    id            text COLLATE "C" NOT NULL UNIQUE,
    name          text NOT NULL,
    redirect_uris text NOT NULL,
    secret_hash   bytea,
    granted       boolean NOT NULL DEFAULT FALSE,
    expires_at    bigint NOT NULL
);
CREATE INDEX oauth_clients_by_expiry ON oauth_clients (expires_at);
CREATE INDEX oauth_clients_ungranted ON oauth_clients (seq) WHERE NOT granted;

CREATE TABLE oauth_grants (
    seq           bigint PRIMARY KEY,
    client_seq    bigint NOT NULL REFERENCES oauth_clients ON DELETE CASCADE,
    key_seq       bigint NOT NULL REFERENCES keys,
    key_rotations bigint NOT NULL,
    resource      text NOT NULL,
    redirect_uri  text NOT NULL,
    challenge     text NOT NULL,
    expires_at    bigint NOT NULL,
    id            text COLLATE "C" NOT NULL DEFAULT '',
    client_name   text NOT NULL DEFAULT '',
    vouched_by    text NOT NULL DEFAULT '',
    created_at    bigint,
    refreshed_at  bigint
);
CREATE INDEX oauth_grants_by_client ON oauth_grants (client_seq);
CREATE INDEX oauth_grants_by_expiry ON oauth_grants (expires_at);
CREATE UNIQUE INDEX oauth_grants_by_id ON oauth_grants (id);
CREATE INDEX oauth_grants_by_key ON oauth_grants (key_seq);

CREATE TABLE oauth_tokens (
    hash       bytea PRIMARY KEY,
    grant_seq  bigint NOT NULL REFERENCES oauth_grants ON DELETE CASCADE,
    kind       text NOT NULL,
    spent      boolean NOT NULL DEFAULT FALSE,
    expires_at bigint NOT NULL
);
CREATE INDEX oauth_tokens_by_grant ON oauth_tokens (grant_seq);
CREATE INDEX oauth_tokens_by_expiry ON oauth_tokens (expires_at);

CREATE TABLE feedback (
    seq     bigint PRIMARY KEY,
    at      bigint NOT NULL,
    key_seq bigint NOT NULL REFERENCES keys,
    client  text NOT NULL,
    slot    bigint,
    sealed  bytea
);
CREATE INDEX feedback_by_time ON feedback (at, seq);
CREATE INDEX feedback_by_key ON feedback (key_seq, seq);

CREATE TABLE usage (
    day            bigint NOT NULL,
    client         text COLLATE "C" NOT NULL,
    tool           text COLLATE "C" NOT NULL,
    code           text COLLATE "C" NOT NULL,
    calls          bigint NOT NULL,
    bytes          bigint NOT NULL,
    max_bytes      bigint NOT NULL,
    finished       bigint NOT NULL,
    finished_calls bigint NOT NULL,
    PRIMARY KEY (day, client, tool, code)
);

-- A row's key goes when the row does, or when it takes another.

CREATE FUNCTION destroy_key() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM slots WHERE seq = old.slot;
    RETURN NULL;
END $$;

DO $$ DECLARE sealed_table text; BEGIN
    FOR sealed_table IN SELECT table_name FROM information_schema.columns WHERE table_schema = current_schema() AND column_name = 'slot' LOOP
        EXECUTE format('CREATE TRIGGER key_goes AFTER DELETE OR UPDATE OF slot ON %I FOR EACH ROW WHEN (old.slot IS NOT NULL) EXECUTE FUNCTION destroy_key()', sealed_table);
    END LOOP;
END $$;

-- Files and saved drafts count toward the quotas of their request and their key.

CREATE FUNCTION count_upload() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE growth bigint := coalesce(new.size, 0) - coalesce(old.size, 0);
BEGIN
    UPDATE requests SET upload_bytes = upload_bytes + growth WHERE seq = coalesce(new.request_seq, old.request_seq);
    UPDATE keys SET upload_bytes = upload_bytes + growth WHERE seq = coalesce(new.key_seq, old.key_seq);
    RETURN NULL;
END $$;

CREATE TRIGGER file_counts AFTER UPDATE OF size OR DELETE ON files FOR EACH ROW EXECUTE FUNCTION count_upload();
CREATE TRIGGER draft_version_counts AFTER INSERT OR DELETE ON draft_versions FOR EACH ROW EXECUTE FUNCTION count_upload();

-- A file's chunks are dropped with the last of it and its copies. Triggers fire after the whole statement, so several may find that.

CREATE FUNCTION drop_chunks() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE original bigint := coalesce(old.copy_of, old.seq);
BEGIN
    INSERT INTO dropped_files SELECT original
        WHERE NOT EXISTS (SELECT 1 FROM files WHERE seq = original) AND NOT EXISTS (SELECT 1 FROM files WHERE copy_of = original)
        ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER file_goes AFTER DELETE ON files FOR EACH ROW EXECUTE FUNCTION drop_chunks();

-- An attachment goes with the last request that has it.

CREATE FUNCTION delete_attached_file() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM files WHERE seq = old.file_seq AND held AND NOT EXISTS (SELECT 1 FROM attachments WHERE file_seq = old.file_seq);
    RETURN NULL;
END $$;

CREATE TRIGGER attachment_goes AFTER DELETE ON attachments FOR EACH ROW EXECUTE FUNCTION delete_attached_file();
