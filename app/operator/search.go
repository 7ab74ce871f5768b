package operator

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/app/lifecycle"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// searchBudget is the Cost after which a search stops and offers to go on, so that no page takes long.
const searchBudget = 150_000

// Search asks for a page of all keys' requests. A zero field allows all. The Status "open" is both pending and partial.
type Search struct {
	Text, Status, Mode, KeyID string
	Cursor                    string
	Limit                     int
}

// Found is a page of a search, the newest first.
type Found struct {
	Requests []wire.Overview
	Cursor   string
	// StoppedAt is set where the page is short because the budget ran out: older requests have not been looked at.
	StoppedAt time.Time
}

// Search finds requests of all keys.
func (s *Service) Search(ctx context.Context, p identity.Principal, in Search) (out Found, err error) {
	var faults fault.List
	filter := store.Search{Mode: in.Mode, Status: in.Status, Before: paging.Requests.Position(&faults, in.Cursor), Now: s.core.Now()}
	if in.Status != "" && in.Status != "open" && !slices.Contains(wire.RequestStatuses(), wire.RequestStatus(in.Status)) {
		faults.Add("status", "Use one of open, pending, partial, complete, expired, closed.")
	}
	if err := faults.Err(); err != nil {
		return out, err
	}
	if err := lifecycle.RecordExpiries(ctx, s.core); err != nil && !errors.Is(err, store.ErrUnavailable) {
		return out, err
	}
	err = s.inspect(ctx, p, func(act *identity.Act) (err error) {
		if err := s.narrow(act.Tx, &filter, in); err != nil {
			return err
		}
		out, err = search(act.Tx, filter, in.Limit)
		return err
	})
	return out, err
}

func search(tx *store.Tx, filter store.Search, limit int) (out Found, err error) {
	var seqs []int64
	var spent int
	var last int64
	err = tx.EachCandidate(filter, func(c store.Candidate) bool {
		spent, last = spent+c.Cost, c.Seq
		if c.Matches {
			seqs = append(seqs, c.Seq)
		}
		return len(seqs) <= limit && spent < searchBudget
	})
	if err != nil {
		return out, err
	}
	seqs, out.Cursor, _ = paging.Cut(paging.Requests, seqs, limit, func(seq int64) int64 { return seq })
	if out.Cursor == "" && spent >= searchBudget {
		r, err := tx.Request(last)
		if err != nil {
			return out, err
		}
		out.Cursor, out.StoppedAt = paging.Requests.Cursor(last), r.CreatedAt
	}
	out.Requests, err = listed(tx, seqs, filter.Now)
	return out, err
}

// narrow adds the key and the text to a filter. A request's id and a recipient's whole address are found by index, however old.
func (s *Service) narrow(tx *store.Tx, filter *store.Search, in Search) error {
	if in.KeyID != "" {
		key, err := keys.Find(tx, in.KeyID)
		if err != nil {
			return err
		}
		filter.KeySeq = key.Seq
	}
	text := strings.TrimSpace(in.Text)
	if r, err := tx.RequestByID(strings.ToLower(text)); !errors.Is(err, store.ErrNotFound) {
		filter.ID = r.ID
		return err
	}
	if _, address, ok := wire.ParseAddress(text); ok {
		if known, err := tx.IsRecipient(s.core.Keyring.EmailHash(address)); err != nil || known {
			filter.EmailHash = s.core.Keyring.EmailHash(address)
			return err
		}
	}
	filter.Text = text
	return nil
}

func listed(tx *store.Tx, seqs []int64, now time.Time) ([]wire.Overview, error) {
	var list []wire.Overview
	for _, seq := range seqs {
		row, err := tx.ListedRequest(seq)
		if err != nil {
			return nil, err
		}
		o := results.Overview(&row.Request, store.Heading{Title: row.Title}, now)
		o.Key = row.KeyName
		list = append(list, o)
	}
	return list, nil
}

// Titles returns the titles of those requests that still exist, by id.
func (s *Service) Titles(ctx context.Context, p identity.Principal, ids []string) (titles map[string]string, err error) {
	titles = map[string]string{}
	err = s.inspect(ctx, p, func(act *identity.Act) error {
		for _, id := range slices.Compact(ids) {
			r, err := act.Tx.RequestByID(id)
			if err == nil && act.Sees(&r) {
				var row store.Listed
				row, err = act.Tx.ListedRequest(r.Seq)
				titles[id] = row.Title
			}
			if store.IgnoreMissing(err) != nil {
				return err
			}
		}
		return nil
	})
	return titles, err
}
