package keys

import (
	"context"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// Revoke ends a key and closes its open requests. It returns those.
func (s *Service) Revoke(ctx context.Context, p identity.Principal, nameOrID string) ([]wire.Closure, error) {
	return s.revoke(ctx, p, nil, nameOrID)
}

// RevokeByForm is Revoke, but is Overtaken if the key has been rotated since the form was drawn.
func (s *Service) RevokeByForm(ctx context.Context, p identity.Principal, form Form, id string) ([]wire.Closure, error) {
	return s.revoke(ctx, p, &form, id)
}

func (s *Service) revoke(ctx context.Context, p identity.Principal, form *Form, nameOrID string) ([]wire.Closure, error) {
	var key store.Key
	var actor string
	var repeat bool
	var atGates []wire.Closure
	err := identity.Do(ctx, s.core, p, identity.KeysRevoke, func(act *identity.Act) (err error) {
		actor = act.Actor()
		key, err = Find(act.Tx, nameOrID)
		switch {
		case err != nil:
			return err
		case key.Revoked():
			repeat = form != nil
			return nil
		case key.BuiltIn:
			return fault.New(fault.Conflict, "The key %q is built in, has no secret and cannot be revoked.", key.Name)
		case form != nil && form.Rotations != key.Rotations:
			return overtaken(key)
		}
		key.RevokedAt, key.UnenforcedSince = act.Now, act.Now
		act.Done(key.Name)
		if err := act.Tx.UpdateKey(&key); err != nil {
			return err
		}
		atGates, err = s.closeGateCalls(act, key)
		return err
	})
	if err != nil {
		return nil, err
	}
	closed, err := s.enforce(ctx, key, actor)
	if err == nil && repeat {
		return s.closedLately(ctx, key, actor, identity.KeysRevoke)
	}
	return append(closed, atGates...), err
}

// closeGateCalls spares people the questions about a revoked key's calls, which could no longer run. Each gate bounds their number.
func (s *Service) closeGateCalls(act *identity.Act, key store.Key) (closed []wire.Closure, err error) {
	calls, err := act.Tx.OpenGateCalls(key.Seq)
	if err != nil {
		return nil, err
	}
	for _, call := range calls {
		r, err := lifecycle.LoadBySeq(s.core, act.Tx, call.RequestSeq)
		if err != nil {
			return nil, err
		}
		wasOpen, err := r.Close(act.Actor())
		if err != nil {
			return nil, err
		}
		if wasOpen {
			closed = append(closed, wire.Closure{RequestID: r.ID, Cause: "the key whose call it is about was revoked"})
		}
	}
	return closed, nil
}
