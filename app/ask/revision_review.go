package ask

import (
	"context"
	"errors"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

// inheritance is what a revision copies from the requests before it, so that it outlasts them.
type inheritance struct {
	// carryovers has one for each recipient. It is empty for someone new.
	carryovers []store.Carryover
	// Of a form: the copies to make of each recipient's files.
	files [][]fileCopy
	// suggested returns the prefill that the input itself gives one of the recipients.
	suggested func(recipientID string) *jsontree.Value
	// Of an approval:
	versions []store.EarlierVersion
}

// reviewRevision gives a candidate that has been filled its inheritance. given is the input as it came, and in with all that
// was taken over. Its error is no fault of the input.
func (s *Service) reviewRevision(ctx context.Context, p identity.Principal, v *requestReview, c *candidate, given, in wire.CreateInput) error {
	editable, from := v.editable(c, in), c.predecessor
	if from == nil {
		return nil
	}
	defer v.Faults.Remark(takenOver(given), "It was taken over from "+from.ID+": give it to change it.")
	if v.Faults.Err() != nil {
		return nil
	}
	selves := from.formerSelves(c.recipients, !namesPeople(given.Audience) && !from.Open)
	v.warnOfDroppedAttachments(c)
	if c.isApproval() {
		v.warnOfStandingApproval(from)
		v.warnOfWeakerTerms(c)
	} else {
		v.warnOfLeftOut(from, selves)
	}
	err := identity.Do(ctx, s.core, p, identity.RequestsDraft, func(act *identity.Act) error {
		if c.isApproval() {
			return c.inheritHistory(act.Tx, selves)
		}
		return v.inheritAnswers(act.Tx, c, selves, given)
	})
	if errors.Is(err, store.ErrNotFound) { // someone has just been erased
		return errStale
	}
	if err == nil && !c.isApproval() && v.Faults.Err() == nil {
		v.correction(c, selves, editable, namesPeople(given.Audience))
	}
	return err
}

// insertInheritance follows the insertion of a candidate's recipients.
func (s *Service) insertInheritance(tx *store.Tx, requestSeq int64, c *candidate) error {
	if c.predecessor == nil {
		return nil
	}
	if err := c.insertCarryovers(tx, 0, len(c.recipients)); err != nil {
		return err
	}
	for _, version := range c.versions {
		if err := tx.InsertEarlierVersion(requestSeq, version); err != nil {
			return err
		}
	}
	if !c.isApproval() {
		return c.carryAllLateAnswers(tx)
	}
	from, err := lifecycle.LoadBySeq(s.core, tx, c.predecessor.Seq)
	if err != nil {
		return err
	}
	return s.inheritComments(tx, requestSeq, from)
}

// insertCarryovers stores those of a stretch of the recipients.
func (c *candidate) insertCarryovers(tx *store.Tx, from, end int) error {
	for i := from; i < end && c.predecessor != nil; i++ {
		err := c.insertCarryover(tx, i)
		if errors.Is(err, store.ErrNotFound) { // its person has been erased since the review
			return errStale
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *candidate) insertCarryover(tx *store.Tx, i int) error {
	carryover, p := c.carryovers[i], &c.recipients[i]
	if carryover.Follows == 0 {
		return nil
	}
	if _, err := tx.Recipient(carryover.Follows); err != nil {
		return err
	}
	carryover.RecipientSeq = p.Seq
	if c.request.Preview { // no old link leads to one, and it sends no file
		carryover.Follows = 0
		return tx.InsertCarryover(carryover)
	}
	for _, file := range c.files[i] {
		if err := tx.CopyFile(file.from, file.to, p); err != nil {
			return err
		}
	}
	return tx.InsertCarryover(carryover)
}
