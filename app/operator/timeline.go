package operator

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/store"
)

// timelineEach is how many responses, mailings, reports and admins' actions a timeline has at most, of each.
const timelineEach = 8

// The steps that are not named by a mail's purpose, a decision, an action of the audit log or a final status.
const (
	stepCreated  = "created"
	stepFirst    = "first response"
	stepLatest   = "latest response"
	stepEarlier  = "earlier responses"
	stepReported = "reported"
)

// Step is something that happened to a request. Count is how many mails or responses it stands for, or the number of a stage.
type Step struct {
	At        time.Time
	What, Who string
	// Whom is who a seat went to.
	Whom  string
	Count int
}

// timeline returns the latest steps, the newest first.
func timeline(tx *store.Tx, request *lifecycle.Request, reports []store.Report) ([]Step, error) {
	r := &request.Request
	mailed, mailErr := mailSteps(tx, r)
	responded, responseErr := responseSteps(tx, r)
	actions, err := adminActions(tx, r)
	steps := slices.Concat([]Step{{At: r.CreatedAt, What: stepCreated, Who: request.Key.Name}}, responded, seatSteps(request.Approval), mailed)
	for _, report := range reports {
		steps = append(steps, Step{At: report.At, What: stepReported, Who: report.Reason})
	}
	for _, entry := range slices.Backward(actions) {
		steps = append(steps, Step{At: entry.At, What: entry.Action, Who: entry.Actor})
	}
	if r.Ended != "" {
		steps = append(steps, Step{At: r.EndedAt, What: r.Ended})
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return a.At.Compare(b.At) })
	slices.Reverse(steps)
	return steps, errors.Join(mailErr, responseErr, err)
}

// adminActions returns the newest audit entries that no other step tells of. Readings would crowd out the rest, so it has only the latest of a few readers.
func adminActions(tx *store.Tx, r *store.Request) (actions []store.AuditEntry, err error) {
	const mostRead, mostReaders = 5000, 3 // an agent's refused calls have no bound
	read := 0
	var readers []string
	err = tx.EachAuditEntryOf(r.ID, func(e store.AuditEntry) bool {
		switch {
		case strings.HasPrefix(e.Action, lifecycle.AuditPrefix), e.Action == identity.PolicyRefusal:
		case e.Action != string(identity.AnswersRead):
			actions = append(actions, e)
		case len(readers) < mostReaders && !slices.Contains(readers, e.Actor):
			actions, readers = append(actions, e), append(readers, e.Actor)
		}
		read++
		return len(actions)-len(readers) < timelineEach && read < mostRead
	})
	return actions, err
}

func mailSteps(tx *store.Tx, r *store.Request) (steps []Step, err error) {
	if r.Open { // it has no recipients, and may have a million notices
		return nil, nil
	}
	mailings, err := tx.Mailings(r.Seq)
	for _, m := range mailings {
		if len(steps) < timelineEach && m.Purpose != outbox.Code && slices.Contains(outbox.RecipientPurposes(), m.Purpose) {
			steps = append(steps, Step{At: m.At, What: m.Purpose, Count: m.Count})
		}
	}
	return steps, err
}

func responseSteps(tx *store.Tx, r *store.Request) (steps []Step, err error) {
	if r.Open {
		return anonymousSteps(tx, r)
	}
	earlier := max(0, r.Responses()-timelineEach)
	err = tx.EachResponse(r.Seq, earlier, func(response store.Response) bool {
		if earlier > 0 && steps == nil {
			steps = append(steps, Step{At: response.SubmittedAt, What: stepEarlier, Count: earlier})
		}
		step := Step{At: response.SubmittedAt, What: response.Decision, Who: cmp.Or(response.Name, response.Email)}
		if response.ChangesRequested {
			step.What = stepChanges
		}
		steps = append(steps, step)
		return true
	})
	return steps, err
}

// anonymousSteps stands for an open link's responses, which have no names to tell them apart.
func anonymousSteps(tx *store.Tx, r *store.Request) (steps []Step, err error) {
	ends := []Step{{What: stepFirst, Count: 1}, {What: stepLatest, Count: r.Responses()}}
	for _, step := range ends[:min(len(ends), r.Responses())] {
		response, err := tx.Response(r.Seq, step.Count)
		if err == nil {
			step.At = response.SubmittedAt
			steps = append(steps, step)
		} else if store.IgnoreMissing(err) != nil { // it may have been erased
			return nil, err
		}
	}
	return steps, nil
}
