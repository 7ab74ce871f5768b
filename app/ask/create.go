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
	err = untilFresh(func() (err error) {
		c, err = s.newCandidate(ctx, p, in, hashes)
		if err != nil {
			return err
		}
		return identity.Do(ctx, s.core, p, identity.RequestsCreate, func(act *identity.Act) error {
			r, err := s.findRepeated(act, c, hashes)
			if r == nil && err == nil {
				r, err = s.insert(act, c, hashes)
			}
			if err != nil {
				return err
			}
			out = s.created(r, c)
			return also(act.Tx, &r.Request)
		})
	})
	if err != nil {
		return wire.Created{}, err
	}
	s.core.Log.InfoContext(ctx, "request created", "request", out.RequestID, "key", c.key.ID)
	if !notify.AwaitInvitations(ctx, s.core, c.recipients) {
		return out, nil
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		r, err := lifecycle.Find(s.core, act, out.RequestID)
		if err != nil {
			return err
		}
		c.recipients, err = reread(act.Tx, c.recipients)
		if err == nil {
			out = s.created(r, c)
		}
		return err
	})
	if fault.Is(err, fault.Unauthorized) {
		return wire.Created{}, err
	}
	return out, nil // any other failure only leaves the mail showing as queued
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

// findRepeated returns the request that an idempotency key has already made, or nil. Its content and recipients take the place of the candidate's.
func (s *Service) findRepeated(act *identity.Act, c *candidate, hashes store.RequestHashes) (*lifecycle.Request, error) {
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
	c.content, err = act.Tx.Content(first.Seq)
	if err != nil {
		return nil, err
	}
	c.recipients, err = act.Tx.Recipients(first.Seq)
	if err != nil {
		return nil, err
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
		c.request.Revises = c.predecessor.ID
		if err := s.supersede(act, c); err != nil {
			return nil, err
		}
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
	if err := s.insertInheritance(act.Tx, r.Seq, c); err != nil || !r.HasTurns() {
		return r, err
	}
	return r, r.Settle(act.Actor()) // which notes when the first stand-in is due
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
		Warnings: slices.Concat(c.warnings, notify.Warnings(s.core.Config, c.site, r, c.recipients, r.SendEmail), reachWarnings(c.site), s.quotaWarnings(r)),
		Loopback: config.IsLoopbackURL(c.site.BaseURL),
		Mode:     wire.Mode(r.Mode), InChat: wire.AudienceKind(c.content.AudienceKind) == wire.AudienceChat,
	}
	if r.Open {
		out.URL = s.core.LinkURL(c.site, r.ID, r.LinkCounter)
	}
	if slices.ContainsFunc(c.recipients, func(p store.Recipient) bool { return r.NeedsCode(&p) }) {
		out.Verify = wire.VerifyEmail
	}
	return out
}

func reachWarnings(site store.Site) []string {
	if !config.IsLoopbackURL(site.BaseURL) {
		return nil
	}
	return []string{"The link opens only on the machine that runs Sayso, since base_url is a loopback address. " +
		"To reach other devices, set base_url (SAYSO_BASE_URL) to an address that they can open, and listen (SAYSO_LISTEN) to match."}
}
