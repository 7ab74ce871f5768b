package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

var (
	errLimited   = errors.New("the key has too many questions open")
	errOvertaken = errors.New("the same call has just been asked about")
)

// join returns the seq of the request whose outcome is the call's. If there is none, it asks people.
func (s *Service) join(ctx context.Context, c *ruled) (int64, error) {
	hash := s.core.Keyring.CallHash(c.identity())
	for {
		var found *held
		var lastUse store.GateCall
		err := identity.Do(ctx, s.core, c.principal, identity.GatesRead, func(act *identity.Act) (err error) {
			found, err = s.find(act.Tx, c, hash, act.Now)
			if found != nil || err != nil {
				return err
			}
			lastUse, err = act.Tx.LastUsedGateCall(hash)
			return store.IgnoreMissing(err)
		})
		if err != nil {
			return 0, err
		}
		if found != nil && found.outcome() != Waiting {
			return found.RequestSeq, nil
		}
		if found != nil {
			return found.RequestSeq, s.show(ctx, c.gate, found.request.ID)
		}
		seq, err := s.askAbout(ctx, c, hash, lastUse)
		if !errors.Is(err, errOvertaken) {
			return seq, err
		}
	}
}

// find returns the question that answers a call. Where there is none it returns nil, or errLimited if there can be no more.
func (s *Service) find(tx *store.Tx, c *ruled, hash []byte, now time.Time) (*held, error) {
	load := func(call store.GateCall, err error) (held, error) {
		if err != nil {
			return held{}, err
		}
		return loadHeld(tx, call, now)
	}
	own, ownErr := load(tx.GateCallUsedBy(hash, s.claimantHash(c)))
	if ownErr == nil && own.outcome() != Void && own.endedWithin(approvalLife) && c.gate.hasTermsOf(own.GateCall) {
		return &own, nil
	}
	latest, latestErr := load(tx.LatestGateCall(hash))
	if latestErr == nil && latest.answersNewcomer() {
		return &latest, nil
	}
	open, err := tx.OpenGateCalls(c.key.Seq)
	if err := errors.Join(store.IgnoreMissing(ownErr), store.IgnoreMissing(latestErr), err); err != nil {
		return nil, err
	}
	open = slices.DeleteFunc(open, func(call store.GateCall) bool { return call.Gate != c.gate.Name })
	if len(open) >= c.gate.MaxPending {
		return nil, errLimited
	}
	return nil, nil
}

// askAbout makes the approval for a call. lastUse is the same call's last run, or zero.
func (s *Service) askAbout(ctx context.Context, c *ruled, hash []byte, lastUse store.GateCall) (seq int64, err error) {
	owner, err := s.owner(ctx, c.gate)
	if err != nil {
		return 0, err
	}
	q, err := s.newQuestion(ctx, owner, c, lastUse)
	if err != nil {
		return 0, err
	}
	record := func(tx *store.Tx, r *store.Request) error {
		seq = r.Seq
		found, err := s.find(tx, c, hash, s.core.Now())
		if found != nil {
			return errOvertaken
		}
		if err != nil {
			return err
		}
		return errors.Join(
			tx.InsertGateCall(store.GateCall{RequestSeq: r.Seq, Gate: c.gate.Name, Tool: c.Tool.Name, KeySeq: c.key.Seq, Hash: hash, TermsHash: c.gate.terms}),
			tx.InsertAuditEntry(store.AuditEntry{
				At: r.CreatedAt, Actor: identity.KeyActor(c.key), Action: string(identity.GatesAsk), Target: r.ID, KeySeq: c.key.Seq,
			}),
		)
	}
	created, err := s.ask.CreateWith(ctx, owner, q.input(), record)
	for q.dropRefusedParts(err) {
		created, err = s.ask.CreateWith(ctx, owner, q.input(), record)
	}
	if err != nil {
		return 0, c.cannotAsk(err)
	}
	reached := func(link wire.Link) bool {
		inTeams := link.Channels.Teams == wire.EmailSent // the operator named this address, so a refused mail need not mean a slip
		return link.Stage <= 1 && (link.Delivers() || inTeams || link.URL != "" && c.gate.Show != nil)
	}
	if !slices.ContainsFunc(created.Links, reached) {
		return seq, s.giveUp(ctx, owner, created.RequestID, c.whyUnreached(created.Links))
	}
	return seq, s.show(ctx, c.gate, created.RequestID)
}

func (c *ruled) whyUnreached(links []wire.Link) string {
	if slices.ContainsFunc(links, func(link wire.Link) bool { return link.Best() == wire.EmailLimit }) {
		return fmt.Sprintf("The gate %s has asked its approvers so often that the question would expire before it could be sent (limits.mails_per_address). Try again later.", c.gate.Name)
	}
	return fmt.Sprintf("The gate %s could not reach any of its approvers. Tell the operator, who sees why in sayso deliveries list.", c.gate.Name)
}

// cannotAsk keeps from the agent what is wrong with a gate's approvers, since that names them.
func (c *ruled) cannotAsk(err error) error {
	fields := fault.From(err).Fields
	switch {
	case len(fields) == 0:
		return err
	case jsontree.Within(fields[0].Pointer, "/approval/details"):
		return fault.At(fault.InvalidRequest, argumentsPointer, "The call cannot be shown to its approvers. %s", fields[0].Detail)
	}
	return &fault.Error{Code: fault.Internal, Cause: err, Detail: fmt.Sprintf("The gate %s cannot ask its approvers. Tell the operator, whose log says why.", c.gate.Name)}
}

// giveUp closes a question that nobody can answer, and returns why.
func (s *Service) giveUp(ctx context.Context, owner identity.Principal, requestID, why string) error {
	_, err := s.ask.Close(context.WithoutCancel(ctx), owner, wire.CloseInput{Target: wire.Target{RequestID: requestID}})
	if err != nil {
		return err
	}
	return fault.New(fault.Conflict, "%s", why)
}

// show brings a local gate's user the link that no channel carries, once in each process.
func (s *Service) show(ctx context.Context, g *Gate, requestID string) error {
	if g.Show == nil {
		return nil
	}
	if _, again := s.shown.LoadOrStore(requestID, true); again {
		return nil
	}
	owner, err := s.owner(ctx, g)
	if err != nil {
		return err
	}
	status, err := s.ask.Status(ctx, owner, wire.StatusInput{Target: wire.Target{RequestID: requestID}}, nil)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(status.Pending, func(p wire.Pending) bool { return p.URL != "" })
	if i < 0 {
		return nil
	}
	if err := g.Show(status.Pending[i].URL); err != nil {
		return s.giveUp(ctx, owner, requestID, fmt.Sprintf("Nobody could be asked: %v.", err))
	}
	return nil
}
