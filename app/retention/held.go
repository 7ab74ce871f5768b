package retention

import (
	"context"
	"time"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/store"
)

// ErasedAt is the DeleteAt of a request that has been erased. It is gone from then on, wherever the clock may go and however long deleting takes.
func ErasedAt() time.Time { return store.AtOnce() }

func isErased(r *store.Request) bool { return !r.DeleteAt.After(ErasedAt()) }

// storedRequest is act.Request, and also finds one that is past its time and still stored.
func storedRequest(act *identity.Act, id string) (store.Request, error) {
	r, err := act.Tx.RequestByID(id)
	if err == nil && act.Owns(&r) && !isErased(&r) {
		return r, nil
	}
	return act.Request(id)
}

// EraseHeld erases one of the principal's requests that is already 404, and is only still stored because of a Hold.
// Otherwise it would be back if the clock were put right.
func EraseHeld(ctx context.Context, c *core.Core, p identity.Principal, id string) error {
	return identity.Do(ctx, c, p, identity.RequestsDelete, func(act *identity.Act) error {
		r, err := act.Tx.RequestByID(id)
		if err != nil || !act.Owns(&r) || !r.Gone(act.Now) {
			return store.IgnoreMissing(err)
		}
		r.DeleteAt = ErasedAt()
		return act.Tx.UpdateRequest(&r)
	})
}
