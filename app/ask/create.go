package ask

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/wire"
	"sayso/store"
)

// Create stores a request and returns its links.
func (s *Service) Create(ctx context.Context, p identity.Principal, in wire.CreateInput) (wire.Created, error) {
	return s.CreateWith(ctx, p, in, func(*store.Tx, *store.Request) error { return nil })
}

// ApprovalsNeeded reviews an approval as Create would, and returns how many must approve it in all.
func (s *Service) ApprovalsNeeded(ctx context.Context, p identity.Principal, in wire.CreateInput) (int, error) {
	c, err := s.newCandidate(ctx, p, in, store.RequestHashes{})
	if err != nil {
		return 0, err
	}
	return c.needed, nil
}

// CreateWith is Create, and has also run in the same transaction. If that fails, no request is made.
func (s *Service) CreateWith(
	ctx context.Context, p identity.Principal, in wire.CreateInput, also func(*store.Tx, *store.Request) error,
) (out wire.Created, err error) {
	compared, err := s.withUploadsByContent(ctx, p, in)
	if err != nil {
		return wire.Created{}, err
	}
	hashes := idempotencyHashes(compared)
	var c *candidate
	var r *lifecycle.Request
	err = untilFresh(func() (err error) {
		c, err = s.newCandidate(ctx, p, in, hashes)
		if err != nil {
			return err
		}
		defer s.discardStaged(ctx, c)
		if c.needsStaging() {
			if err := s.stage(ctx, p, c, hashes); err != nil {
				return err
			}
		}
		return identity.Do(ctx, s.core, p, identity.RequestsCreate, func(act *identity.Act) (err error) {
			r, err = s.findRepeated(act, hashes)
			c.storedBefore = r != nil || c.isStaged()
			if r == nil && err == nil {
				r, err = s.insert(act, c, hashes)
			}
			if err != nil {
				return err
			}
			c.request = r.Request
			if len(r.Deputies) > 0 {
				c.recipients, err = act.Tx.Recipients(r.Seq)
			}
			if err != nil {
				return err
			}
			return also(act.Tx, &r.Request)
		})
	})
	if err != nil {
		return wire.Created{}, err
	}
	s.core.Log.InfoContext(ctx, "request created", "request", c.request.ID, "key", c.key.ID)
	if c.storedBefore {
		if err := lifecycle.FinishInviting(ctx, s.core, c.request.Seq); err != nil && ctx.Err() == nil {
			fault.Log(ctx, s.core.Log, err) // the request stands, the sweep goes on, and the result says so
		}
		out, err = s.readCreated(context.WithoutCancel(ctx), p, c) // a caller who gave up must still learn that it stands
	} else {
		out = s.created(r, c)
	}
	if err != nil || !notify.AwaitInvitations(ctx, s.core, c.recipients) {
		return out, err
	}
	later, err := s.readCreated(ctx, p, c)
	switch {
	case fault.Is(err, fault.Unauthorized):
		return wire.Created{}, err
	case err != nil: // it only leaves the mail showing as queued
		return out, nil //nolint:nilerr // the request has been made
	}
	return later, nil
}

// readCreated returns the result of a candidate's request as that stands now. Its content and recipients take the place of the candidate's.
func (s *Service) readCreated(ctx context.Context, p identity.Principal, c *candidate) (wire.Created, error) {
	var r *lifecycle.Request
	var warnings []string
	err := identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		r, err = lifecycle.Find(s.core, act, c.request.ID)
		if err != nil {
			return err
		}
		var contentErr, recipientsErr, othersErr error
		c.content, contentErr = act.Tx.Content(r.Seq)
		c.recipients, recipientsErr = act.Tx.Recipients(r.Seq)
		c.otherLists, othersErr = notify.OtherListsOf(act.Tx, c.site, &r.Request)
		warnings, err = invitingWarnings(act.Tx, r)
		return errors.Join(contentErr, recipientsErr, othersErr, err)
	})
	if err != nil {
		return wire.Created{}, err
	}
	out := s.created(r, c)
	out.Warnings = append(out.Warnings, warnings...)
	return out, nil
}

func idempotencyHashes(in wire.CreateInput) store.RequestHashes {
	key := in.IdempotencyKey
	if key == "" {
		return store.RequestHashes{}
	}
	in.IdempotencyKey = ""
	return store.RequestHashes{Idempotency: keyring.Hash(key), Body: keyring.Hash(string(wire.Encode(in)))}
}

// firstCall returns when the call with these hashes made its request, or the zero time if there was none.
func firstCall(act *identity.Act, hashes store.RequestHashes) time.Time {
	if hashes.Idempotency == nil {
		return time.Time{}
	}
	first, err := act.Tx.RequestByIdempotency(act.Key.Seq, hashes.Idempotency)
	if err != nil || first.Gone(act.Now) || !bytes.Equal(first.BodyHash, hashes.Body) {
		return time.Time{}
	}
	return first.CreatedAt
}

// findRepeated returns the request that an idempotency key has already made, or nil.
func (s *Service) findRepeated(act *identity.Act, hashes store.RequestHashes) (*lifecycle.Request, error) {
	if hashes.Idempotency == nil {
		return nil, nil
	}
	first, err := act.Tx.RequestByIdempotency(act.Key.Seq, hashes.Idempotency)
	switch {
	case err != nil:
		return nil, store.IgnoreMissing(err)
	case first.Gone(act.Now):
		return nil, act.Tx.ForgetIdempotency(first.Seq)
	case !bytes.Equal(first.BodyHash, hashes.Body):
		return nil, fault.New(fault.IdempotencyConflict,
			"This idempotencyKey made %s, with another body. Send that body again, or use a new key for a new request.", first.ID)
	}
	return lifecycle.LoadSettled(s.core, act.Tx, first.Request)
}

func (s *Service) insert(act *identity.Act, c *candidate, hashes store.RequestHashes) (*lifecycle.Request, error) {
	if act.Key.Policy != c.key.Policy || c.isRepeat() { // the request that it repeated has been deleted since
		return nil, errStale
	}
	if c.request.Open {
		hashes.Link = s.core.LinkHash(c.request.ID, 0)
	}
	if c.predecessor != nil {
		if err := s.supersede(act, c); err != nil {
			return nil, err
		}
	}
	if c.isStaged() {
		return s.publish(act, c, hashes)
	}
	r, err := lifecycle.Insert(s.core, act, c.request, c.content, hashes)
	if err != nil {
		return nil, err
	}
	if err := s.insertAttachments(act, r, c.attachments); err != nil {
		return nil, err
	}
	if c.isApproval() {
		if err := r.BeginApproval(c.policies, c.terms); err != nil {
			return nil, err
		}
	}
	added := newcomers{people: c.recipients, turns: c.turns, actions: c.actions, sendEmail: r.SendEmail}
	if err := addRecipients(act, c.site, r, c.content, added); err != nil {
		return nil, err
	}
	if err := s.insertInheritance(act.Tx, r.Seq, c); err != nil || r.Approval == nil {
		return r, err
	}
	// Settling notes when the first stand-in is due, and asks deputies.
	if err := r.SettleNew(act.Actor()); err != nil || c.predecessor == nil {
		return r, err
	}
	return r, c.predecessor.leadDeputiesOn(act.Tx, r)
}

// newcomers are people who join a request. turns and actions are those of an approval.
type newcomers struct {
	people    []store.Recipient
	turns     lifecycle.Turns
	actions   lifecycle.Actions
	sendEmail bool
}

// addRecipients gives people their links, their seats in an approval, and their invitations.
func addRecipients(act *identity.Act, site store.Site, r *lifecycle.Request, content store.Content, added newcomers) error {
	for i := range added.people {
		if err := r.InsertRecipient(&added.people[i]); err != nil {
			return err
		}
	}
	if r.Approval != nil {
		if err := r.AddSeats(added.people, added.turns, added.actions, act.Actor()); err != nil {
			return err
		}
	}
	for i := range added.people {
		if err := r.Invite(site, content, &added.people[i], added.sendEmail); err != nil {
			return err
		}
	}
	return nil
}

// reread returns recipients as they are now, without those who have been removed since.
func reread(tx *store.Tx, recipients []store.Recipient) (current []store.Recipient, err error) {
	for _, was := range recipients {
		p, err := tx.Recipient(was.Seq)
		if err == nil {
			current = append(current, p)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return current, nil
}

func (s *Service) created(r *lifecycle.Request, c *candidate) wire.Created {
	out := wire.Created{
		RequestID: r.ID, Status: r.Status(), ExpiresAt: r.ExpiresAt, Links: s.links(c.site, r, c.recipients),
		Warnings: slices.Concat(c.warnings, notify.Warnings(s.core.Config, c.site, r, c.recipients, r.SendEmail, c.otherLists), reachWarnings(c.site), s.quotaWarnings(r)),
		Loopback: config.IsLoopbackURL(c.site.BaseURL),
		Mode:     wire.Mode(r.Mode), InChat: wire.AudienceKind(c.content.AudienceKind) == wire.AudienceChat,
	}
	if r.Open {
		out.URL = s.core.LinkURL(c.site, r.ID, r.LinkCounter)
	}
	for _, p := range c.recipients {
		if needed := r.Verification(&p); needed != wire.VerifyNone {
			out.Verify = needed
		}
	}
	out.Warnings = append(out.Warnings, deputyWarnings(r, c.recipients)...)
	return out
}

func reachWarnings(site store.Site) []string {
	if !config.IsLoopbackURL(site.BaseURL) {
		return nil
	}
	return []string{"The link opens only on the machine that runs Sayso, since base_url is a loopback address. " +
		"To reach other devices, set base_url (SAYSO_BASE_URL) to an address that they can open, and listen (SAYSO_LISTEN) to match."}
}
