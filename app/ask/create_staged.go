package ask

import (
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/retention"
	"sayso/store"
)

// A form with more people than one write may take on is staged: they are stored a batch at a time, under a row that passes for a
// preview's. So nobody finds it, nothing is sent for it, and if its caller dies the sweep deletes it. One short write then publishes it.

// stagingLease is how long a staged row outlasts its last write.
const stagingLease = 5 * time.Minute

const stillInviting = "Sayso is still queueing this request's invitations, and goes on by itself."

// needsStaging is false for an approval, whose seats are judged together.
func (c *candidate) needsStaging() bool {
	return !c.isRepeat() && !c.isApproval() && c.batchEnd(0) < len(c.recipients)
}

func (c *candidate) isStaged() bool { return c.stagedSeq != 0 }

// batchEnd returns where the batch ends that begins with one of the recipients.
func (c *candidate) batchEnd(from int) (end int) {
	const mostBytes, mostFiles = 1_000_000, 200
	bytes, files := 0, 0
	for end = from; end < len(c.recipients) && end-from < lifecycle.PeoplePerWrite && bytes < mostBytes && files < mostFiles; end++ {
		bytes += len(c.recipients[end].Prefill)
		if c.predecessor != nil {
			bytes += len(c.carryovers[end].Answer) + len(c.carryovers[end].Suggested)
			files += len(c.files[end])
		}
	}
	return end
}

// stage stores a candidate's people. Whatever it returns, a row that it has made is to be published or discarded.
func (s *Service) stage(ctx context.Context, p identity.Principal, c *candidate, hashes store.RequestHashes) error {
	write := func(work func(*identity.Act) error) error {
		return identity.DoBatch(ctx, s.core, p, identity.RequestsCreate, func(act *identity.Act) error {
			first, err := s.findRepeated(act, hashes)
			switch {
			case err != nil:
				return err
			case first != nil || act.Key.Policy != c.key.Policy:
				return errStale
			}
			return work(act)
		})
	}
	var seq int64
	err := write(func(act *identity.Act) (err error) {
		seq, err = s.insertStagedRow(act, c, hashes)
		return err
	})
	if err != nil {
		return err
	}
	c.stagedSeq = seq // only now, since a seq that was rolled back goes to another request
	for from := 0; from < len(c.recipients); from = c.batchEnd(from) {
		if err := write(func(act *identity.Act) error { return s.stagePeople(act, c, from) }); err != nil {
			return err
		}
	}
	for more := c.predecessor != nil; more && err == nil; {
		err = write(func(act *identity.Act) (err error) {
			if _, err := s.renewStaged(act, c); err != nil {
				return err
			}
			more, err = c.carryLateAnswers(act.Tx)
			return err
		})
	}
	return err
}

func (s *Service) insertStagedRow(act *identity.Act, c *candidate, hashes store.RequestHashes) (seq int64, err error) {
	row := c.request
	row.Preview = true
	lease(&row, act.Now)
	r, err := lifecycle.Insert(s.core, act, row, c.content, store.RequestHashes{Body: hashes.Body})
	if err != nil {
		return 0, err
	}
	return r.Seq, act.Tx.InsertStaging(r.Seq)
}

func lease(row *store.Request, now time.Time) {
	row.ExpiresAt, row.DeleteAt = now.Add(stagingLease), now.Add(stagingLease)
}

// renewStaged returns a candidate's staged row, unless that has been given up.
func (s *Service) renewStaged(act *identity.Act, c *candidate) (*lifecycle.Request, error) {
	r, err := lifecycle.LoadBySeq(s.core, act.Tx, c.stagedSeq)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, errStale
	case err != nil:
		return nil, err
	case r.Ended != "" || r.Gone(act.Now):
		return nil, errStale
	}
	lease(&r.Request, act.Now)
	return r, act.Tx.UpdateRequest(&r.Request)
}

func (s *Service) stagePeople(act *identity.Act, c *candidate, from int) error {
	r, err := s.renewStaged(act, c)
	if err != nil {
		return err
	}
	end := c.batchEnd(from)
	for i := from; i < end; i++ {
		if err := r.InsertRecipient(&c.recipients[i]); err != nil {
			return err
		}
		if err := r.PromiseInvitation(c.site, &c.recipients[i]); err != nil {
			return err
		}
	}
	return c.insertCarryovers(act.Tx, from, end)
}

// publish makes a staged candidate a request, whose people are yet to be invited.
func (s *Service) publish(act *identity.Act, c *candidate, hashes store.RequestHashes) (*lifecycle.Request, error) {
	r, err := s.renewStaged(act, c)
	if err != nil {
		return nil, err
	}
	roster, err := act.Tx.Roster(r.Seq)
	if err != nil {
		return nil, err
	}
	if roster.People != len(c.recipients) { // someone has been erased
		return nil, errStale
	}
	if err := c.carryAllLateAnswers(act.Tx); err != nil {
		return nil, err
	}
	r.ExpiresAt, r.DeleteAt = c.request.ExpiresAt, c.request.DeleteAt
	if err := act.Tx.Publish(&r.Request, hashes.Idempotency, roster.LastSeq); err != nil {
		return nil, err
	}
	return r, s.insertAttachments(act, r, c.attachments)
}

// discardStaged has the sweep delete a candidate's row at once, if that was staged and not published. Should this fail, its lease runs out.
func (s *Service) discardStaged(ctx context.Context, c *candidate) {
	if !c.isStaged() {
		return
	}
	err := s.core.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		row, err := tx.Request(c.stagedSeq)
		if err != nil || !row.Preview {
			return store.IgnoreMissing(err)
		}
		row.DeleteAt = retention.ErasedAt()
		return tx.UpdateRequest(&row)
	})
	if err != nil {
		fault.Log(ctx, s.core.Log, err)
	}
}

func invitingWarnings(tx *store.Tx, r *lifecycle.Request) ([]string, error) {
	owes, err := lifecycle.OwesInvitations(tx, r.Seq)
	if !owes || !r.SendEmail {
		return nil, err
	}
	return []string{stillInviting}, nil
}
