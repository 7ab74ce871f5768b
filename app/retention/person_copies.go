package retention

import (
	"cmp"

	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// A revision has copies of what people gave in the requests before it. A recipient's carryover goes with that recipient. Comments
// have their own address, since the revision need not ask whoever made them.

// placesOfEarlierComments returns one for each request that has comments from the address with a hash.
func placesOfEarlierComments(tx *store.Tx, emailHash []byte) (places []Place, err error) {
	comments, err := tx.EarlierCommentsByEmail(emailHash)
	seen := map[int64]bool{}
	for _, c := range comments {
		if !seen[c.RequestSeq] {
			places = append(places, Place{Kind: PlaceEarlierComment, requestSeq: c.RequestSeq, commenter: c.Email})
		}
		seen[c.RequestSeq] = true
	}
	return places, err
}

func describeEarlierComments(tx *store.Tx, at Place, out *wire.Record) error {
	comments, err := tx.EarlierComments(at.requestSeq)
	for _, c := range comments {
		if c.Email == at.commenter {
			out.EarlierComments = append(out.EarlierComments, results.DescribeEarlierComment(c))
		}
	}
	return err
}

func describeCarryover(tx *store.Tx, recipientSeq int64, out *wire.Record) error {
	c, err := tx.Carryover(recipientSeq)
	out.EarlierAnswer, out.EarlierPrefill = wire.Stored(c.Answer), wire.Stored(cmp.Or(c.SeenPrefill, c.Suggested))
	return err
}
