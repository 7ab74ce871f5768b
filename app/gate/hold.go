package gate

import (
	"bytes"
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/store"
)

// progressEvery is how often a caller that is held hears that it still is.
const progressEvery = 5 * time.Second

var errDeleted = fault.New(fault.NotFound, "The approval for this call has been deleted, so it did not run. Call again to ask anew.")

// use is what a door does with an approval. It returns nil where the call's row says what to reply, as when another call was quicker.
type use func(ctx context.Context, c *ruled, h held, approved decision) (*Reply, error)

// hold asks people about a call, or joins those who wait for the same one, and has it use their approval.
func (s *Service) hold(ctx context.Context, c *ruled, useApproval use) (Reply, error) {
	seq, err := s.join(ctx, c)
	if errors.Is(err, errLimited) {
		return Reply{Outcome: Limited, Next: nextLimited(c.gate)}, nil
	}
	if err != nil {
		return Reply{}, explainOutage(ctx, err)
	}
	reply, err := s.follow(ctx, c, seq, useApproval)
	return reply, explainOutage(ctx, err)
}

// explainOutage rewords a storage failure that may have left something behind. The usual words could be taken to mean that the tool ran.
func explainOutage(ctx context.Context, err error) error {
	if !errors.Is(err, store.ErrUnavailable) || !errors.Is(err, store.ErrUncertain) && !fault.HasWritten(ctx) {
		return err
	}
	outage := *fault.From(err)
	outage.Detail = "Sayso cannot use its storage just now. This call's approvers may have been asked, or its approval may have been used up. " +
		"Do not run it. Call again shortly with exactly the same input, to see how it stands."
	return &outage
}

// follow stays with one question until it has an outcome, or the call's time is up.
func (s *Service) follow(ctx context.Context, c *ruled, seq int64, useApproval use) (Reply, error) {
	began := s.core.Clock.Now()
	for {
		h, err := s.await(ctx, c, seq, began)
		if err != nil {
			return Reply{}, err
		}
		if h.outcome() != Approved {
			return s.reply(ctx, c, h)
		}
		reply, err := s.spend(ctx, c, h, useApproval)
		if err != nil {
			return Reply{}, err
		}
		if reply != nil {
			return *reply, nil
		}
	}
}

// spend uses an approval, or voids one whose edits may not run.
func (s *Service) spend(ctx context.Context, c *ruled, h held, useApproval use) (*Reply, error) {
	approved, err := s.decisionOn(ctx, h)
	if err != nil {
		return nil, err
	}
	if !c.mayRunAs(approved) {
		useApproval = s.void
	}
	return useApproval(ctx, c, h, approved)
}

func (s *Service) void(ctx context.Context, c *ruled, h held, _ decision) (*Reply, error) {
	_, err := s.claim(ctx, c, h.RequestSeq, store.CallVoid)
	return nil, err
}

// await returns a call once it neither waits nor runs, or when the time is up.
func (s *Service) await(ctx context.Context, c *ruled, seq int64, began time.Time) (h held, err error) {
	if c.Wait <= 0 {
		return s.read(ctx, c, seq)
	}
	done, err := s.core.BeginWait(c.key.Seq)
	if err != nil {
		return h, err
	}
	defer done()
	err = s.core.Watch(ctx, func() (time.Duration, error) {
		err := core.Aside(func() (err error) {
			h, err = s.read(ctx, c, seq)
			return err
		})
		if err != nil {
			return 0, err
		}
		left := c.principal.Within(c.Wait-s.core.Clock.Since(began), h.now)
		if left <= 0 || h.outcome() != Waiting && h.outcome() != Running {
			return 0, nil
		}
		if c.Progress != nil {
			c.Progress()
		}
		return min(left, progressEvery), nil
	}, store.RequestTopic(seq), store.CredentialsTopic())
	return h, err
}

// read records an expiry before it tells of one.
func (s *Service) read(ctx context.Context, c *ruled, seq int64) (h held, err error) {
	look := func(act *identity.Act) (err error) {
		h, err = c.load(act, seq)
		return err
	}
	err = s.lookPastSilence(ctx, c.principal, &h, look)
	if err != nil || !h.request.Overdue(h.now) {
		return h, err
	}
	if err := lifecycle.RecordExpiry(ctx, s.core, &h.request); err != nil {
		return h, err
	}
	err = identity.Do(ctx, s.core, c.principal, identity.GatesRead, look)
	return h, err
}

// lookPastSilence runs a look that sets h. An outage lets a running call's lease run out, so its process gets a moment to be heard again.
func (s *Service) lookPastSilence(ctx context.Context, p identity.Principal, h *held, look func(*identity.Act) error) error {
	err := identity.Do(ctx, s.core, p, identity.GatesRead, look)
	began := time.Now()
	for err == nil && h.isSilent() && time.Since(began) < s.core.Moment && s.core.AwaitRetry(ctx) {
		err = identity.Do(ctx, s.core, p, identity.GatesRead, look)
	}
	return err
}

// load returns the question that a call follows, unless that call may no longer do so.
func (c *ruled) load(act *identity.Act, seq int64) (held, error) {
	if err := c.checkTask(act.Tx); err != nil {
		return held{}, err
	}
	h, err := loadHeldBySeq(act.Tx, seq, act.Now)
	if errors.Is(err, store.ErrNotFound) {
		return h, errDeleted
	}
	return h, err
}

// claim takes an approval, unless another call has. It is the one way in which a call ceases to be held.
func (s *Service) claim(ctx context.Context, c *ruled, seq int64, state store.CallState) (won bool, err error) {
	err = identity.Do(ctx, s.core, c.principal, identity.GatesRelease, func(act *identity.Act) error {
		h, err := c.load(act, seq)
		if err != nil || h.outcome() != Approved {
			return err
		}
		won = true
		h.State, h.UsedAt, h.ClaimantHash, h.AliveUntil = state, act.Now, s.claimantHash(c), act.Now.Add(aliveFor)
		act.OnRecord = state != store.CallVoid
		act.Done(h.request.ID)
		return act.Tx.UpdateGateCall(h.GateCall)
	})
	return won && err == nil, err
}

func (s *Service) claimantHash(c *ruled) []byte {
	if c.claimant == "" {
		return nil
	}
	return s.core.Keyring.CallHash(c.claimant)
}

// isClaimant reports whether a call is a repeat of the one that used an approval, by its callId or its task.
func (s *Service) isClaimant(c *ruled, h held) bool {
	return c.claimant != "" && bytes.Equal(h.ClaimantHash, s.claimantHash(c))
}
