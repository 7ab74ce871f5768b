package store

import "time"

// Server is how a PostgreSQL server stands.
type Server struct {
	Version string
	Now     time.Time
	// Syncs says that it writes commits through to its disk.
	Syncs bool
	// Standbys is how many follow it, and AwaitsStandby says that a commit waits for one.
	Standbys      int
	AwaitsStandby bool
}

func (s *Server) fields() []any {
	return []any{&s.Version, (*millis)(&s.Now), &s.Syncs, &s.Standbys, &s.AwaitsStandby}
}

// Server returns that of a shared database.
func (in *Inspection) Server() (Server, error) {
	return one[Server](in.Tx, `SELECT split_part(current_setting('server_version'), ' ', 1), CAST(extract(epoch FROM now()) * 1000 AS bigint),
		current_setting('fsync') = 'on', (SELECT count(*) FROM pg_stat_replication),
		current_setting('synchronous_standby_names') != '' AND current_setting('synchronous_commit') != 'local'`)
}
