package results

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-jose/go-jose/v4"

	"sayso/app/approval"
	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/receipt"
	"sayso/app/wire"
	"sayso/store"
)

// Receipt returns the signed record of an approval that has a verdict.
func (s *Service) Receipt(ctx context.Context, p identity.Principal, in wire.Target) (out wire.Signed, err error) {
	err = ReadSettled(ctx, s.core, p, in.RequestID, func(_ *identity.Act, r *store.Request) error {
		switch {
		case !lifecycle.IsApproval(r):
			return fault.New(fault.Conflict, "This request is a form, and only an approval has a receipt.")
		case !lifecycle.StatusOf(r, s.core.Now()).Final():
			return fault.New(fault.Conflict, "This approval has no verdict yet. Wait for its status to end.")
		}
		return nil
	})
	if err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsReceipt, func(act *identity.Act) error {
		r, err := lifecycle.Find(s.core, act, in.RequestID)
		if err != nil {
			return err
		}
		act.Done(r.ID)
		out.Receipt, err = signReceipt(s.core, act.Tx, r)
		return err
	})
	return out, err
}

// ReceiptKeys returns the public keys that check receipts.
func (s *Service) ReceiptKeys() jose.JSONWebKeySet {
	return receipt.NewSigner(s.core.Keyring.ReceiptKey()).PublicKeys()
}

// signReceipt returns the receipt of an approval that has ended.
func signReceipt(c *core.Core, tx *store.Tx, r *lifecycle.Request) (string, error) {
	site, siteErr := tx.Site()
	content, contentErr := tx.Content(r.Seq)
	if err := errors.Join(siteErr, contentErr); err != nil {
		return "", err
	}
	decisions, err := decisionsThatCount(tx, r)
	if err != nil {
		return "", err
	}
	policies := r.Approval.Policies()
	claims := wire.Receipt{
		Issuer: site.BaseURL, RequestID: r.ID, IssuedAt: cmp.Or(r.EndedAt, r.ExpiresAt).Unix(), KeyID: r.Key.ID,
		Title: content.Title, Reason: content.Reason, Details: wire.Stored(content.Details), Policy: policies[0],
		Verdict: lifecycle.VerdictAt(&r.Request, lifecycle.StatusOf(&r.Request, r.Now)), Unverified: r.Unverified, ActionSHA256: string(r.Approval.Action),
		Attachments:      lifecycle.AttachmentsOnRecord(content),
		ChangesRequested: r.ChangesRequested(), Decisions: receiptDecisions(r.Approval, decisions),
	}
	claims.Revises = r.Revises
	if len(policies) > 1 {
		claims.StagePolicies = policies
	}
	claims.Asked, claims.NotAsked = receiptSeats(r.Approval)
	return receipt.NewSigner(c.Keyring.ReceiptKey()).Sign(claims)
}

// receiptDecisions has the words of the responses that have not been erased.
func receiptDecisions(a *lifecycle.Approval, decisions []decided) (list []wire.ReceiptDecision) {
	hasTurns := a.HasTurns()
	for _, d := range decisions {
		response := describeResponse(d.response)
		entry := wire.ReceiptDecision{
			Email: response.Email, Decision: d.Choice, ChangesRequested: d.ChangesRequested, OnBehalfOf: a.OnBehalfOf(d.seat),
			Verified: d.Evidence.Verification(), ProviderAccount: AccountOf(d.seat), SubmittedAt: d.At,
			Comment: response.Comment, Data: response.Data, Changes: response.Changes, Erased: d.response.ID == "",
		}
		if hasTurns {
			entry.Stage, entry.StandIn = d.seat.Stage, d.seat.StandInAfter > 0
		}
		list = append(list, entry)
	}
	return list
}

// receiptSeats returns everyone who ever had a seat, with what was sent from it: those who were asked, and those whose turn never came.
func receiptSeats(a *lifecycle.Approval) (asked, notAsked []wire.ReceiptSeat) {
	hasTurns := a.HasTurns()
	for i := range a.SeatRows {
		seat := &a.SeatRows[i]
		entry := receiptSeat(a, seat)
		if hasTurns {
			entry.Stage, entry.After = seat.Stage, wire.Duration(seat.StandInAfter)
		}
		if seat.AskedAt.IsZero() {
			notAsked = append(notAsked, entry)
		} else {
			asked = append(asked, entry)
		}
	}
	return asked, notAsked
}

func receiptSeat(a *lifecycle.Approval, seat *store.Seat) wire.ReceiptSeat {
	entry := wire.ReceiptSeat{RecipientID: seat.RecipientID, Name: seat.Name, Email: seat.Email, Left: wire.Vacancy(seat.Vacancy), OnBehalfOf: a.OnBehalfOf(seat)}
	if next := a.PassedTo(seat); next != nil {
		entry.PassedTo, entry.PassedAt = next.Email, seat.LeftAt
	}
	for _, d := range a.Decisions {
		if int64(d.Seat) != seat.Seq {
			continue
		}
		entry.Unconfirmed = slices.DeleteFunc(entry.Unconfirmed, func(earlier wire.Decision) bool { return earlier == d.Choice })
		if d.Confirmed() {
			entry.Decision = d.Choice
		} else {
			entry.Unconfirmed = append(entry.Unconfirmed, d.Choice)
		}
	}
	if entry.Left == wire.SeatDelegated {
		entry.Verified, entry.Comment = approval.Evidence(seat.LeftBy).Verification(), seat.Comment
		entry.ProviderAccount, entry.DeputyNamedAt = AccountOf(seat), seat.DeputyNamedAt
		entry.Unverified = approval.Evidence(seat.LeftBy) == approval.BySharedLink
		entry.Unconfirmed = slices.DeleteFunc(entry.Unconfirmed, func(held wire.Decision) bool { return held == wire.DecisionDelegated })
	}
	return entry
}

// AccountOf returns who a seat's holder was at the provider, if they were signed in through that.
func AccountOf(seat *store.Seat) wire.ProviderAccount {
	return wire.ProviderAccount{Issuer: seat.Issuer, Subject: seat.Subject}
}
