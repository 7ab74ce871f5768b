package store

import "cmp"

// Branch is a stretch of history that began with a restore. It is zero for the time before any.
type Branch struct {
	Epoch int64
	// From is the last number that the restored data had, which was stored in FromEpoch.
	From, FromEpoch int64
	// Root is the last number from before the first restore in its history.
	Root int64
}

func (b *Branch) fields() []any { return []any{&b.Epoch, &b.From} }

// HasBeenThrough reports whether an epoch is part of this data's history.
func (tx *Tx) HasBeenThrough(epoch int64) (bool, error) {
	if epoch == 0 {
		return true, nil
	}
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM epochs WHERE epoch = ?)`, epoch)
}

// BranchOfResponse returns the branch on which a request's response was stored.
func (tx *Tx) BranchOfResponse(requestSeq, number int64) (Branch, error) {
	return branchOf(number, func(number int64) (Branch, error) {
		return one[Branch](tx, `SELECT epoch, responses FROM restored_requests WHERE request_seq = ? AND responses < ? ORDER BY epoch DESC LIMIT 1`, requestSeq, number)
	})
}

// BranchOfEvent returns the branch on which the event with a seq was stored.
func (tx *Tx) BranchOfEvent(seq int64) (Branch, error) {
	return branchOf(seq, func(seq int64) (Branch, error) {
		return one[Branch](tx, `SELECT epoch, last_event FROM epochs WHERE epoch < ? ORDER BY epoch DESC LIMIT 1`, seq)
	})
}

func branchOf(number int64, lastRestoreBefore func(int64) (Branch, error)) (Branch, error) {
	branch, err := lastRestoreBefore(number)
	if err != nil {
		return Branch{}, IgnoreMissing(err)
	}
	branch.Root = branch.From
	for {
		earlier, err := lastRestoreBefore(branch.Root)
		if err != nil {
			return branch, IgnoreMissing(err)
		}
		branch.FromEpoch, branch.Root = cmp.Or(branch.FromEpoch, earlier.Epoch), earlier.From
	}
}
