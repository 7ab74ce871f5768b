ALTER TABLE jobs ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;  -- the attempts that have cost it a retry
ALTER TABLE jobs ADD COLUMN tried_at INTEGER;  -- when its latest attempt ended
ALTER TABLE jobs ADD COLUMN requeued_at INTEGER;  -- when someone last asked for it to be retried
ALTER TABLE jobs ADD COLUMN held_since INTEGER;  -- since when only pauses have kept it from going
UPDATE jobs SET failures = attempts, tried_at = (SELECT max(at) FROM attempts WHERE job_seq = jobs.seq)
    WHERE attempts > 0 AND state = 'waiting';
CREATE INDEX jobs_by_attempt ON jobs (kind, state, tried_at) WHERE tried_at IS NOT NULL;
