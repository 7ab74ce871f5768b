package results

import (
	"context"
	"fmt"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/store"
)

// oneReading is how long an audit entry covers its reader's reloads and page turns, unless new responses come.
const oneReading = 15 * time.Minute

// NoteReading puts into the audit log that someone other than a key is shown a request's answers.
// Call it after fetching them, so that it counts them all, and show none unless it succeeds.
func (s *Service) NoteReading(ctx context.Context, p identity.Principal, requestID string) error {
	var due *store.AuditEntry
	look := func(act *identity.Act) (err error) {
		due, err = readingDue(act, requestID)
		return err
	}
	// A read first, so that a reload waits for no write.
	if err := identity.Do(ctx, s.core, p, identity.RequestsRead, look); err != nil {
		return err
	}
	if due == nil {
		return nil
	}
	err := identity.Do(ctx, s.core, p, identity.AnswersRead, func(act *identity.Act) error {
		if err := look(act); err != nil {
			return err
		}
		if due == nil {
			return nil
		}
		return act.Tx.InsertAuditEntry(*due)
	})
	if err == nil || ctx.Err() != nil || !fault.Is(err, fault.Unavailable) && fault.From(err).Code != fault.Internal {
		return err
	}
	return &fault.Error{
		Code: fault.Unavailable, RetryAfter: 5 * time.Second, Cause: err,
		Detail: "The answers are not shown, because Sayso cannot write to its audit log that you read them. Its disk may be full: sayso doctor says more.",
	}
}

// readingDue returns the entry that a reading needs now, or nil.
func readingDue(act *identity.Act, requestID string) (*store.AuditEntry, error) {
	r, err := act.Request(requestID)
	if err != nil || act.ByKey() || r.Responses() == 0 {
		return nil, err
	}
	const mostRead = 500 // an agent's refused calls have no bound
	due := &store.AuditEntry{At: act.Now, Actor: act.Actor(), Action: string(identity.AnswersRead), Target: r.ID, KeySeq: r.KeySeq, Cause: fmt.Sprint("responses: ", r.Responses())}
	read, covered := 0, false
	err = act.Tx.EachAuditEntryOf(r.ID, func(e store.AuditEntry) bool {
		recent := act.Now.Sub(e.At).Abs() < oneReading
		covered = recent && e.Action == due.Action && e.Actor == due.Actor && e.Cause == due.Cause
		read++
		return recent && !covered && read < mostRead
	})
	if covered {
		return nil, err
	}
	return due, err
}
