package lifecycle

import (
	"cmp"
	"errors"
	"time"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Why a form can no longer go on.
const (
	openLinkForbidden = "its key may have no open links"
	nobodyLeft        = "nobody is left who may answer"
)

// ending is how a request is to end. Its status is empty while it goes on.
type ending struct {
	status   wire.RequestStatus
	obstacle string
	outcome  approval.Outcome
}

// Settle follows every change to an open request. It saves it, asks those whose turn has come, and ends it if nothing more can come of it.
func (r *Request) Settle(actor string) error {
	if r.Ended != "" {
		return nil
	}
	end, err := r.findEnding()
	switch {
	case err != nil:
		return err
	case end.status != "":
		return r.end(end, actor, nil)
	}
	advanced, err := r.advance()
	if err != nil {
		return err
	}
	if err := r.save(); err != nil || !advanced {
		return err
	}
	return r.announce(r.Now, nil, wire.EventAdvanced)
}

// SettleNew is Settle for an approval that has just been stored with its seats. Only turns, a deputy or an end call for another save.
func (r *Request) SettleNew(actor string) error {
	if r.HasTurns() || r.ending().status != "" {
		return r.Settle(actor)
	}
	err := r.passToDeputies()
	if err != nil || len(r.Deputies) == 0 {
		return err
	}
	return r.save()
}

// Enforce is Settle where only the key has changed. It spares the write for a request that this leaves as it was.
func (r *Request) Enforce(actor string) error {
	end, err := r.findEnding()
	if err != nil || end.status == "" && !r.tightened && !r.HasTurns() {
		return err
	}
	return r.Settle(actor)
}

// Close ends a request as closed, and reports whether it did: it may have ended, or its time may have run out first.
func (r *Request) Close(actor string) (closed bool, err error) {
	if r.Ended != "" {
		return false, nil
	}
	r.withdrawn = true
	err = r.Settle(actor)
	return wire.RequestStatus(r.Ended) == wire.StatusClosed, err
}

// ending goes by what is loaded.
func (r *Request) ending() ending {
	end := r.endingAsOf()
	if r.awaitsNodes && end.status == wire.StatusClosed { // its time ran out before that
		late := *r
		late.asOf = r.Now
		return late.endingAsOf()
	}
	return end
}

// endingAsOf holds the deadline against asOf.
func (r *Request) endingAsOf() ending {
	switch {
	case r.Approval != nil:
		outcome := r.Outcome()
		return ending{status: statusAfter(outcome.Verdict), obstacle: string(outcome.Obstacle), outcome: outcome}
	case r.Responses() == r.Asked:
		return ending{status: wire.StatusComplete}
	case r.Overdue(r.asOf):
		return ending{status: wire.StatusExpired}
	case r.withdrawn:
		return ending{status: wire.StatusClosed}
	case r.Key.Revoked():
		return ending{status: wire.StatusClosed, obstacle: string(approval.KeyRevoked)}
	case r.Open && r.Key.NoOpenLinks:
		return ending{status: wire.StatusClosed, obstacle: openLinkForbidden}
	}
	return ending{}
}

// findEnding is ending, but also looks whether the key's policy bars everyone who has yet to answer a form.
func (r *Request) findEnding() (ending, error) {
	if end := r.ending(); end.status != "" || r.Approval != nil || r.Open || r.awaitsNodes || r.Key.AllowRecipients == "" {
		return end, nil
	}
	nobody, err := r.nobodyMayAnswer()
	if err != nil || !nobody {
		return ending{}, err
	}
	return ending{status: wire.StatusClosed, obstacle: nobodyLeft}, nil
}

func statusAfter(verdict wire.Verdict) wire.RequestStatus {
	switch verdict {
	case wire.VerdictApproved, wire.VerdictDeclined:
		return wire.StatusComplete
	case wire.VerdictExpired:
		return wire.StatusExpired
	case wire.VerdictClosed:
		return wire.StatusClosed
	default:
		return ""
	}
}

// end gives a request its final status, and announces it. Nothing else does. cause is the response that ended it, if one did.
func (r *Request) end(end ending, actor string, cause *store.Response) error {
	r.Ended, r.EndedAt, r.Obstacle = string(end.status), r.Now, end.obstacle
	if end.status == wire.StatusExpired {
		r.EndedAt, actor = r.ExpiresAt, identity.System
	}
	if due := DeletionAfterEnd(&r.Request, r.Now); !r.Preview || due.Before(r.DeleteAt) {
		r.DeleteAt = due
	}
	if r.Approval != nil {
		if err := r.recordVerdict(end.outcome, actor); err != nil {
			return err
		}
	}
	if err := errors.Join(r.save(), r.tx.MarkUnsentLeft(r.Seq)); err != nil || r.Preview {
		return err
	}
	if !r.Open {
		if err := r.endNotices(); err != nil {
			return err
		}
	}
	if cause != nil {
		return r.announce(r.EndedAt, cause, wire.EventSubmitted, eventOf(end.status))
	}
	return r.announce(r.EndedAt, nil, eventOf(end.status))
}

// endNotices does only so much in the write that ends a request. Further reminders are skipped when they are due, and further
// chat messages are changed as the first ones are done.
func (r *Request) endNotices() error {
	const mostReminders, mostMessages = 2000, 200
	err := outbox.EndSomeMessages(r.tx, r.Seq, outbox.Ending(r.Ended), r.Now, mostMessages)
	return errors.Join(err, r.tx.SkipNotices(r.Seq, outbox.ScheduledReminder, "the request has ended", mostReminders))
}

func (r *Request) recordVerdict(outcome approval.Outcome, actor string) error {
	r.Verdict, r.Unverified = string(outcome.Verdict), outcome.Unverified
	r.Approval.nextCall = time.Time{}
	r.Approval.Action = cmp.Or(outcome.Action, r.Approval.LastAsked())
	return r.audit(actor, auditVerdict, store.AuditEntry{
		Verdict: r.Verdict, Unverified: r.Unverified, Cause: string(outcome.Obstacle), ActionSHA256: string(r.Approval.Action),
	})
}

func (r *Request) save() error {
	r.tightened = false
	if r.Approval == nil {
		return r.tx.UpdateRequest(&r.Request)
	}
	return errors.Join(r.tx.UpdateRequest(&r.Request), r.saveApproval())
}
