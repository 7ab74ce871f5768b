package keys

import (
	"context"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// abandonedAfter is when enforcing that has not finished is taken to have been cut off.
// Until then it is left to whoever changed the key, so that they are told what it closed.
const abandonedAfter = time.Minute

// enforce applies a key's policy to all its open requests, if that is owed, and returns those that it closed.
// That takes many writes. Meanwhile each request obeys the policy anyway, whenever it is used.
func (s *Service) enforce(ctx context.Context, key store.Key, actor string) (closed []wire.Closure, err error) {
	if key.UnenforcedSince.IsZero() {
		return nil, nil
	}
	err = s.eachOpen(ctx, key.Seq, func(tx *store.Tx, r *lifecycle.Request) (bool, error) {
		if err := r.Enforce(actor); err != nil {
			return false, err
		}
		if r.Obstacle == "" {
			return r.SearchesOn(), nil
		}
		closed = append(closed, wire.Closure{RequestID: r.ID, Cause: r.Obstacle})
		return false, tx.InsertAuditEntry(store.AuditEntry{At: r.Now, Actor: actor, Action: string(identity.RequestsClose), Target: r.ID, KeySeq: r.KeySeq, Cause: r.Obstacle})
	})
	if err != nil {
		return nil, err
	}
	return closed, s.core.Write(ctx, func(tx *store.Tx) error {
		current, err := tx.Key(key.Seq)
		if err != nil || current.Policy != key.Policy || current.Revoked() != key.Revoked() { // it has changed again
			return err
		}
		current.UnenforcedSince = time.Time{}
		return tx.UpdateKey(&current)
	})
}

// ResumeEnforcing finishes what a crash or a closed terminal left of enforcing a new policy. It is the leader's job.
func (s *Service) ResumeEnforcing(ctx context.Context) error {
	var keys []store.Key
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		keys, err = tx.Keys()
		return err
	})
	for i := 0; err == nil && i < len(keys); i++ {
		if s.core.Now().Sub(keys[i].UnenforcedSince).Abs() >= abandonedAfter {
			_, err = s.enforce(ctx, keys[i], identity.System)
		}
	}
	return err
}

// eachOpen does something to all of a key's open requests, a few to a write. If do has more to do for one, it gets that again in the next write.
func (s *Service) eachOpen(ctx context.Context, keySeq int64, do func(*store.Tx, *lifecycle.Request) (more bool, err error)) error {
	const few = 20
	var after int64
	for more := true; more; {
		err := s.core.WriteBatch(ctx, func(tx *store.Tx) error {
			rows, err := tx.UnendedRequests(keySeq, after, few)
			if err != nil {
				return err
			}
			more = true
			began := time.Now()
			for _, row := range rows {
				r, err := lifecycle.Load(s.core, tx, row)
				if err != nil {
					return err
				}
				unfinished, err := do(tx, r)
				if err != nil || unfinished {
					return err
				}
				after = row.Seq
				if time.Since(began) > lifecycle.Stint {
					return nil
				}
			}
			more = len(rows) == few
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
