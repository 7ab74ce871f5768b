package pipeline

import "slices"

// attempt is a part of a transaction that is kept or undone as a whole.
type attempt struct {
	failed error
	undone func(error)
}

// Attempt runs fn under a savepoint, so that its failure undoes nothing else. Its last statements are held back like any
// others. If one of its statements fails, undone is told: perhaps after Attempt has returned, but before Commit does.
//
// It returns an error only if the whole transaction is lost.
func (c *Conn) Attempt(fn func() (keep bool), undone func(error)) error {
	a := &attempt{undone: undone}
	c.held = append(c.held, command("SAVEPOINT attempt", a))
	c.attempt, c.expected = a, nil
	keep := fn()
	c.attempt, c.expected = nil, nil
	switch {
	case c.failed != nil:
		return c.failed
	case a.failed != nil: // undo has closed its savepoint
	case keep:
		c.held = append(c.held, command("RELEASE attempt", a))
	default:
		c.held = append(c.held, command("ROLLBACK TO attempt", a), command("RELEASE attempt", a))
	}
	return nil
}

// undo follows the failure of one of an attempt's statements. The server has skipped all after it, so that attempt's
// savepoint is still open, and no later attempt has read anything. Their statements can simply be sent again.
func (c *Conn) undo(a *attempt, skipped []statement, err error) {
	a.failed = err
	a.undone(err)
	others := slices.DeleteFunc(skipped, func(s statement) bool { return s.attempt == a })
	c.held = append([]statement{command("ROLLBACK TO attempt", nil), command("RELEASE attempt", nil)}, others...)
}
