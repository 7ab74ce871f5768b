package lifecycle

import (
	"time"

	"sayso/store"
)

// PeoplePerWrite is how many of a form's people one write takes on, so that other answers never wait long.
const PeoplePerWrite = 200

// Stint is how long one of many writes goes on. It goes by the real clock, as does the patience of those who wait for it.
const Stint = 10 * time.Millisecond

// ForAStint does something to the silent people after a seq, to as many as one write has time for. It returns the last one's seq, and whether more follow.
func (r *Request) ForAStint(afterSeq int64, do func(*store.Recipient) error) (reached int64, more bool, err error) {
	const few = 25
	reached, more = afterSeq, true
	for began := time.Now(); more && time.Since(began) < Stint; {
		var people []store.Recipient
		people, more, err = r.tx.SilentRecipientsAfter(r.Seq, reached, few)
		if err != nil {
			return 0, false, err
		}
		for i := range people {
			if err := do(&people[i]); err != nil {
				return 0, false, err
			}
			reached = people[i].Seq
		}
	}
	return reached, more, nil
}
