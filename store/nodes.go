package store

import "context"

// Node is a process that serves a shared database.
type Node struct {
	Name string
	// Leads says that it runs the jobs.
	Leads bool
}

// Join counts this process among the nodes until ctx ends. It calls lead whenever this is the one node that is to
// run the jobs, with a context that ends when it no longer is. On a file, which one process serves, that is throughout.
func (db *DB) Join(ctx context.Context, name string, lead func(context.Context)) {
	db.engine.join(ctx, name, lead)
}

// Nodes returns those that have joined a shared database. A file has none.
func (tx *Tx) Nodes() ([]Node, error) { return tx.conn.nodes() }
