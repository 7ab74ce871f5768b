package search

import (
	"context"
	"errors"
	"slices"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// listBudget lets a search go through some 100,000 requests, which takes seconds, before it offers to go on.
const listBudget = 3_200_000

// List returns a page of the principal's requests, the newest first.
func (s *Service) List(ctx context.Context, p identity.Principal, in wire.ListInput) (out wire.List, err error) {
	faults := in.Faults()
	limit := paging.Limit(&faults, in.Limit, paging.DefaultItems)
	query := Query{
		Filter: store.RequestFilter{Status: string(in.Status), Before: paging.Requests.Position(&faults, in.Cursor), Now: s.core.Now()},
		Text:   in.Query, Limit: limit, Budget: listBudget,
	}
	if in.Status != "" && !slices.Contains(wire.RequestStatuses(), in.Status) {
		faults.Add("/status", "Use one of pending, partial, complete, expired, closed.")
	}
	if err := faults.Err(); err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		query.Filter.Keys, query.CallerSeq = act.Keys, act.Key.Seq
		return nil
	})
	if err != nil {
		return out, err
	}
	if err := lifecycle.RecordExpiriesOf(ctx, s.core, query.Filter.Keys); err != nil && !errors.Is(err, store.ErrUnavailable) {
		return out, err
	}
	found, err := s.Find(ctx, query)
	if err != nil {
		return out, err
	}
	if found.Next != 0 {
		out.Cursor, out.More, out.Stopped = paging.Requests.Cursor(found.Next), true, found.Stopped
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		rows, err := act.Tx.ListedRequests(found.Seqs)
		for _, row := range rows {
			o := results.Overview(&row.Request, row.Heading, query.Filter.Now)
			if !act.ByKey() {
				o.Key = row.KeyName
			}
			out.Requests = append(out.Requests, o)
		}
		return err
	})
	return out, err
}
