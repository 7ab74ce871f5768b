package ask

import (
	"slices"

	"sayso/app/lifecycle"
	"sayso/store"
)

// carryLateAnswers brings along some of the answers that a form has got since its revision was reviewed, and reports whether there may be more.
// Reviewing again would never end while a large form's people keep answering.
func (c *candidate) carryLateAnswers(tx *store.Tx) (more bool, err error) {
	from := c.predecessor
	if from == nil || from.Open || c.isApproval() || c.request.Preview {
		return false, nil
	}
	const most = lifecycle.PeoplePerWrite / 4 // each is read, deleted and stored
	var answerers []int64
	err = tx.EachResponse(from.Seq, from.carriedThrough, func(r store.Response) bool {
		answerers, from.carriedThrough = append(answerers, r.RecipientSeq), r.Number
		return len(answerers) < most
	})
	if err != nil || answerers == nil {
		return false, err
	}
	for i, carryover := range c.carryovers {
		if !slices.Contains(answerers, carryover.Follows) {
			continue
		}
		if err := c.carryAgain(tx, i); err != nil {
			return false, err
		}
	}
	return len(answerers) == most, nil
}

func (c *candidate) carryAllLateAnswers(tx *store.Tx) (err error) {
	for more := true; more && err == nil; {
		more, err = c.carryLateAnswers(tx)
	}
	return err
}

// carryAgain replaces what has been stored of a recipient's earlier answer.
func (c *candidate) carryAgain(tx *store.Tx, i int) error {
	if err := tx.DeleteCarryover(c.recipients[i].Seq); err != nil {
		return err
	}
	if err := c.inheritAnswer(tx, i, &store.Recipient{Seq: c.carryovers[i].Follows, RequestSeq: c.predecessor.Seq}); err != nil {
		return err
	}
	return c.insertCarryovers(tx, i, i+1)
}
