package gate

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// Prepare refuses a gate whose approvers could not be asked. Otherwise that would show only at a call.
func (s *Service) Prepare(ctx context.Context, g *Gate) error {
	owner, err := s.owner(ctx, g)
	if err != nil {
		return err
	}
	check := func(where string, asking config.Asking) error {
		if len(asking.Approvers) == 0 { // the settings allow that only where nobody would be asked
			return nil
		}
		_, err := s.ask.ApprovalsNeeded(ctx, owner, approvalBy(asking, g.Name))
		if fields := fault.From(err).Fields; len(fields) > 0 {
			return fmt.Errorf("%s cannot ask its approvers: %s", where, fields[0].Detail)
		}
		return err
	}
	if err := check("the gate "+g.Name, g.Asking); err != nil {
		return err
	}
	for _, r := range g.rules {
		if r.Then != config.Ask { // it has only the gate's approvers
			continue
		}
		if err := check(fmt.Sprintf("rule %d of the gate %s", r.number, g.Name), r.Asking); err != nil {
			return err
		}
	}
	return nil
}

// Serve prepares all the gates of a server. A call that was held under other settings becomes void, and its question is
// closed: an approver may have left, and nobody should decide on a call that can no longer run.
func (s *Service) Serve(ctx context.Context, gates Set) error {
	for _, g := range gates {
		if err := s.Prepare(ctx, g); err != nil {
			return err
		}
		g.terms = s.core.Keyring.CallHash(g.spellTerms())
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		calls, err := tx.GateCallsThatMayRun(s.core.Now().Add(-approvalLife))
		if err != nil {
			return err
		}
		for _, call := range calls {
			stillHolds := slices.ContainsFunc(gates, func(g *Gate) bool { return g.hasTermsOf(call) })
			if stillHolds || call.TermsHash == nil {
				continue
			}
			if err := s.withdraw(tx, call); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) withdraw(tx *store.Tx, call store.GateCall) error {
	r, err := lifecycle.LoadBySeq(s.core, tx, call.RequestSeq)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	if _, err := r.Close(identity.System); err != nil {
		return err
	}
	call.State = store.CallVoid
	return tx.UpdateGateCall(call)
}

// hasTermsOf reports whether a call was held under the settings that the gate has now.
func (g *Gate) hasTermsOf(call store.GateCall) bool { return bytes.Equal(g.terms, call.TermsHash) }

// spellTerms returns all that decides about a gate's calls, with the members of the groups that it asks.
func (g *Gate) spellTerms() string {
	terms := []any{g.Name, g.Keys, g.Upstream}
	for _, r := range append(slices.Clone(g.rules), g.otherwise()) {
		terms = append(terms, r.Tools, r.When, r.Then, r.Approvers, r.Policies, r.Mailboxes(g.Groups))
	}
	return string(wire.Encode(terms))
}
