package results

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

// List returns a page of the principal's requests, the newest first.
func (s *Service) List(ctx context.Context, p identity.Principal, in wire.ListInput) (out wire.List, err error) {
	faults := in.Faults()
	limit := paging.Limit(&faults, in.Limit, paging.DefaultItems)
	filter := store.RequestFilter{
		Status: string(in.Status), Text: strings.TrimSpace(in.Query), Before: paging.Requests.Position(&faults, in.Cursor), Limit: limit + 1, Now: s.core.Now(),
	}
	if in.Status != "" && !slices.Contains(wire.RequestStatuses(), in.Status) {
		faults.Add("/status", "Use one of pending, partial, complete, expired, closed.")
	}
	if err := faults.Err(); err != nil {
		return out, err
	}
	if err := lifecycle.RecordExpiries(ctx, s.core); err != nil && !errors.Is(err, store.ErrUnavailable) {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		filter.KeySeq = act.Key.Seq
		rows, err := act.Tx.ListRequests(filter)
		rows, out.Cursor, out.More = paging.Cut(paging.Requests, rows, limit, func(r store.Listed) int64 { return r.Seq })
		for _, row := range rows {
			o := Overview(&row.Request, store.Heading{Title: row.Title, Metadata: row.Metadata}, filter.Now)
			if act.ByAdmin() {
				o.Key = row.KeyName
			}
			out.Requests = append(out.Requests, o)
		}
		return err
	})
	return out, err
}
