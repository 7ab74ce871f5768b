package operator

import (
	"context"
	"slices"

	"sayso/app/identity"
	"sayso/store"
)

// Titles returns, by id, the titles of those requests that still exist and that the principal sees. An auditor gets none.
func (s *Service) Titles(ctx context.Context, p identity.Principal, ids []string) (titles map[string]string, err error) {
	titles = map[string]string{}
	action := identity.RequestsInspect
	if p.May(identity.AuditRead) { // the log asks for the titles of its targets
		action = identity.AuditRead
	}
	err = identity.Do(ctx, s.core, p, action, func(act *identity.Act) error {
		for _, id := range slices.Compact(ids) {
			r, err := act.Tx.RequestByID(id)
			if err == nil && act.Sees(&r) {
				var heading store.Heading
				heading, err = act.Tx.Heading(r.Seq)
				titles[id] = heading.Title
			}
			if store.IgnoreMissing(err) != nil {
				return err
			}
		}
		return nil
	})
	return titles, err
}
