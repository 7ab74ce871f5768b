package identity

import (
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

// System is the audit log's actor for what the clock or a restart brings about.
const System = "sayso"

// Do runs work in a transaction, if the principal's credential still holds and its role allows the action.
// What work has Done goes into the audit log in that same transaction, and a Refusal that it returns is logged too.
// A call that takes several transactions comes here for each, and so ends when its credential does.
func Do(ctx context.Context, c *core.Core, p Principal, action Action, work func(*Act) error) error {
	return do(ctx, c, c.Write, p, action, work)
}

// DoBatch is Do for one of many changes in a row, between which other processes get to write.
func DoBatch(ctx context.Context, c *core.Core, p Principal, action Action, work func(*Act) error) error {
	return do(ctx, c, c.WriteBatch, p, action, work)
}

func do(ctx context.Context, c *core.Core, write func(context.Context, func(*store.Tx) error) error, p Principal, action Action, work func(*Act) error) error {
	if err := p.Permit(action); err != nil {
		return err
	}
	act := &Act{principal: p, keyring: c.Keyring, OnRecord: p.role != roleKey}
	effect, transact := permissions[action].effect, c.Read
	if effect == changes || effect == discloses && act.OnRecord {
		transact = write
	}
	err := transact(ctx, func(tx *store.Tx) (err error) {
		act.Tx, act.Now = tx, c.Now()
		act.Key, err = p.check(tx, act.Now)
		if err != nil {
			return err
		}
		act.Keys, err = p.scope(tx, act.Key)
		if err != nil {
			return err
		}
		if err := work(act); err != nil {
			return err
		}
		return act.audit(action)
	})
	return LogRefusal(ctx, c, act.Actor(), err)
}

// Act is an action that has been authorised, with its transaction.
type Act struct {
	Tx  *store.Tx
	Now time.Time
	// Key is the principal's, as it is now. It is zero for someone who is no key, so filter by Keys and not by this.
	Key store.Key
	// Keys are those whose requests, deliveries and reports the principal may know of.
	Keys store.KeyScope
	// OnRecord says whether Done leads to an audit entry. It starts true for all but a key.
	OnRecord bool

	principal Principal
	keyring   *keyring.Keyring
	done      bool
	// entry has what Done and Changed have said.
	entry store.AuditEntry
}

// Done says that the action has had an effect on a target, which must not name a person. Without it there is no audit entry.
func (a *Act) Done(target string) { a.done, a.entry.Target = true, target }

func (a *Act) audit(action Action) error {
	if !a.done || !a.OnRecord {
		return nil
	}
	entry := a.entry
	entry.At, entry.Actor, entry.Action, entry.KeySeq = a.Now, a.Actor(), string(action), a.Key.Seq
	return a.Tx.InsertAuditEntry(entry)
}

// ByKey reports whether the principal is an API key, as against someone at the dashboard or the command line.
func (a *Act) ByKey() bool { return a.principal.role == roleKey }

// ByAdmin reports whether the principal is an admin, whom no key's policy binds. A member is bound as their keys are.
func (a *Act) ByAdmin() bool { return a.principal.IsAdmin() }

// May reports whether the principal's roles allow another action too.
func (a *Act) May(action Action) bool { return a.principal.May(action) }

// Actor returns how the audit log names the principal.
func (a *Act) Actor() string {
	if a.ByKey() {
		return KeyActor(a.Key)
	}
	return a.principal.name
}

// KeyActor returns how the audit log names a key.
func KeyActor(key store.Key) string { return key.Name + " (key)" }

// LinkActor returns how the audit log names whoever holds a recipient's link. Their address has a field of its own, which can be erased.
func LinkActor(recipientID string) string { return recipientID + " (link)" }

// Sees reports whether a request exists as far as the principal is concerned.
func (a *Act) Sees(r *store.Request) bool {
	return a.Owns(r) && !r.Gone(a.Now)
}

// Owns reports whether a request is the principal's to act on, or was.
func (a *Act) Owns(r *store.Request) bool { return a.Keys.Has(r.KeySeq) }

// HasKeyNamed reports whether a key of that name is among an admin's or a member's Keys, or would be once it is made.
func (a *Act) HasKeyNamed(name string) bool { return a.ByAdmin() || a.principal.isMemberFor(name) }

// Request returns a request that the principal Sees.
func (a *Act) Request(id string) (store.Request, error) {
	if id == "" {
		return store.Request{}, fault.At(fault.InvalidRequest, "/requestId", "Give the requestId that creating the request returned.")
	}
	r, err := a.Tx.RequestByID(id)
	if errors.Is(err, store.ErrNotFound) || err == nil && !a.Sees(&r) {
		return store.Request{}, fault.New(fault.NotFound, "There is no such request. Check the requestId, or list your requests; it may also have been deleted.")
	}
	return r, err
}

// Note audits an action that has no transaction of its own, such as a backup.
func Note(ctx context.Context, c *core.Core, p Principal, action Action, target string) error {
	return Do(ctx, c, p, action, func(act *Act) error {
		act.Done(target)
		return nil
	})
}
