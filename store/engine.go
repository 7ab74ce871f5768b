package store

import "context"

// All that differs between SQLite and PostgreSQL is behind the two interfaces here, in the files named sqlite_… and postgres_….
// The statements in the other files are the same for both, and postgres_dialect.go has the few words that are translated.

// engine is one kind of database.
type engine interface {
	// openReader returns a session that cannot write.
	openReader() (session, error)
	groupWriter

	// isBacklogged follows a batch, and reports whether the next should wait long.
	isBacklogged(ctx context.Context) bool
	// The methods of DB with these names say what they do.
	emptyLog(ctx context.Context) error
	scrubKeys(ctx context.Context) error
	shrink(ctx context.Context) error
	join(ctx context.Context, name string, lead func(context.Context))
	broadcast(ctx context.Context, text string) error

	close() error
}

// groupWriter commits writes a group at a time. Only the writer's goroutine calls it.
type groupWriter interface {
	// begin takes the one lock that every write of every process needs.
	begin() error
	// attempt runs one write, and sets its err, at the latest during commit. It returns an error only if the whole group is lost.
	attempt(job *write) error
	// commit also tells other processes of the topics that have changed.
	commit(changed []Topic) error
	rollback()
	// tend follows each group, once its callers have their results. poll is called now and then.
	tend()
	poll()
}

// session is one connection. Its statements run without a caller's context: interrupting one would roll back everyone in its group.
type session interface {
	beginRead() error
	endRead()

	// exec may put a statement off. If that fails, so does the rest of its write.
	exec(query string, args ...any) error
	// insert runs an INSERT of one row into a table that has a seq, and returns the row's. It may be put off too.
	insert(query string, args ...any) (int64, error)
	// count runs a statement, and returns how many rows it changed.
	count(query string, args ...any) (int64, error)
	// expect says that a query is likely to follow, so that it can go along with the next.
	expect(query string, args ...any)
	// query calls visit for every row, until that returns false.
	query(visit func(scanFunc) (more bool, err error), query string, args ...any) error

	// fillSlot stores a wrapped key. freeSlot destroys one that no row has taken.
	fillSlot(wrapped []byte) (slot int64, err error)
	freeSlot(slot int64) error

	// newestJobs is here because each database needs another form of the query to keep to an index.
	newestJobs(tx *Tx, search jobSearch) ([]Job, error)

	// version returns the format of the data, or 0 if there is none.
	version() (int, error)
	bytes() (int64, error)
	nodes() ([]Node, error)

	close() error
}

// scanFunc copies a row's columns to where fields point.
type scanFunc func(fields ...any) error
