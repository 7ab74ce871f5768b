package operator

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/search"
	"sayso/app/wire"
	"sayso/store"
)

// searchBudget is the work after which a search stops and offers to go on, so that no page takes long.
const searchBudget = 150_000

// Search asks for a page of requests. A zero field allows all. The Status "open" is both pending and partial.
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

// Search finds requests of all the keys that the principal sees.
func (s *Service) Search(ctx context.Context, p identity.Principal, in Search) (out Found, err error) {
	var faults fault.List
	query := search.Query{
		Filter: store.RequestFilter{Mode: in.Mode, Status: in.Status, Before: paging.Requests.Position(&faults, in.Cursor), Now: s.core.Now()},
		Limit:  in.Limit, Budget: searchBudget,
	}
	if in.Status != "" && in.Status != "open" && !slices.Contains(wire.RequestStatuses(), wire.RequestStatus(in.Status)) {
		faults.Add("status", "Use one of open, pending, partial, complete, expired, closed.")
	}
	if err := faults.Err(); err != nil {
		return out, err
	}
	if err := identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) error { return s.narrow(act, &query, in) }); err != nil {
		return out, err
	}
	if err := lifecycle.RecordExpiriesOf(ctx, s.core, query.Filter.Keys); err != nil && !errors.Is(err, store.ErrUnavailable) {
		return out, err
	}
	found, err := s.search.Find(ctx, query)
	if err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) (err error) {
		out, err = describeFound(act, found)
		return err
	})
	return out, err
}

func describeFound(act *identity.Act, found search.Found) (out Found, err error) {
	if found.Next != 0 {
		out.Cursor = paging.Requests.Cursor(found.Next)
	}
	if found.Stopped {
		last, err := act.Tx.Request(found.Next)
		if store.IgnoreMissing(err) != nil {
			return out, err
		}
		out.StoppedAt = last.CreatedAt
	}
	out.Requests, err = listed(act.Tx, found.Seqs, act.Now)
	return out, err
}

func listed(tx *store.Tx, seqs []int64, now time.Time) (list []wire.Overview, err error) {
	rows, err := tx.ListedRequests(seqs)
	for _, row := range rows {
		o := results.Overview(&row.Request, store.Heading{Title: row.Title}, now)
		o.Key = row.KeyName
		list = append(list, o)
	}
	return list, err
}

// narrow adds the keys and the text to a query. A request's id and a recipient's whole address are found by index, however old.
// Another key's name, id or address leads to just what an unknown one does, so that a member cannot try whether it exists.
func (s *Service) narrow(act *identity.Act, query *search.Query, in Search) error {
	filter := &query.Filter
	filter.Keys = act.Keys
	if in.KeyID != "" {
		key, err := act.Tx.KeyByName(in.KeyID)
		if errors.Is(err, store.ErrNotFound) || err == nil && !act.Keys.Has(key.Seq) {
			return fault.New(fault.NotFound, "There is no key with the name or id %q.", in.KeyID)
		}
		if err != nil {
			return err
		}
		filter.Keys = store.OneKey(key.Seq)
	}
	text := strings.TrimSpace(in.Text)
	r, err := act.Tx.RequestByID(strings.ToLower(text))
	if err == nil && act.Owns(&r) {
		filter.ID = r.ID
		return nil
	}
	if store.IgnoreMissing(err) != nil {
		return err
	}
	if _, address, ok := wire.ParseAddress(text); ok {
		hash := s.core.Keyring.EmailHash(address)
		if known, err := act.Tx.IsRecipient(act.Keys, hash); err != nil || known {
			filter.EmailHash = hash
			return err
		}
	}
	query.Text = text
	return nil
}
