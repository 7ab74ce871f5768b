package ask

import (
	"context"

	"sayso/app/identity"
	"sayso/app/lifecycle"
)

// SchemaToRevise returns the schema that a revision of a request would take over.
func (s *Service) SchemaToRevise(ctx context.Context, p identity.Principal, id string) (schema string, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsDraft, func(act *identity.Act) error {
		r, err := lifecycle.Find(s.core, act, id)
		if err != nil {
			return err
		}
		content, err := act.Tx.Content(r.Seq)
		schema = lifecycle.Schema(content, r.Approval != nil)
		return err
	})
	return schema, err
}
