package ask

import (
	"time"

	"sayso/app/fault"
)

// Seen is how a request stood on the page from which someone acts on it, so that the write can notice a change since. The zero Seen holds nothing against it.
type Seen struct {
	Revision  int
	ExpiresAt time.Time
	// Holder is the address of whoever had the seat that the action is about.
	Holder string
}

func (s Seen) known() bool { return !s.ExpiresAt.IsZero() }

func changedSince(what string) error {
	return fault.New(fault.Conflict, "%s since you opened the page, so nothing was done.", what)
}

// checkRevision returns a Conflict if what the request says is no longer what was seen.
func (s Seen) checkRevision(revision int) error {
	if s.known() && s.Revision != revision {
		return changedSince("What the request says has changed")
	}
	return nil
}
