-- A member of the dashboard lists and counts what their keys have, which may be a few rows among millions.

CREATE INDEX requests_by_key_and_expiry ON requests (key_seq, expires_at, preview) WHERE ended = '';

-- A job has its request's key, and keeps that if it outlives the request.
ALTER TABLE jobs ADD COLUMN key_seq INTEGER;
UPDATE jobs SET key_seq = (SELECT key_seq FROM requests WHERE requests.seq = request_seq);
CREATE INDEX jobs_by_key ON jobs (key_seq, kind, state, attempts) WHERE key_seq IS NOT NULL;
