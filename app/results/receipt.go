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
		r, err := act.Request(in.RequestID)
		if err != nil {
			return err
		}
		act.Done(r.ID)
		out.Receipt, err = SignReceipt(s.core, act.Tx, &r)
		return err
	})
	return out, err
}

// ReceiptKeys returns the public keys that check receipts.
func (s *Service) ReceiptKeys() jose.JSONWebKeySet {
	return receipt.NewSigner(s.core.Keyring.ReceiptKey()).PublicKeys()
}

// SignReceipt returns the receipt of an approval that has ended.
func SignReceipt(c *core.Core, tx *store.Tx, row *store.Request) (string, error) {
	r, loadErr := lifecycle.Load(c, tx, *row)
	site, siteErr := tx.Site()
	content, contentErr := tx.Content(row.Seq)
	responses := map[int64]store.Response{} // by recipient
	responsesErr := tx.EachResponse(row.Seq, 0, func(response store.Response) bool {
		responses[response.RecipientSeq] = response
		return true
	})
	if err := errors.Join(loadErr, siteErr, contentErr, responsesErr); err != nil {
		return "", err
	}
	return receipt.NewSigner(c.Keyring.ReceiptKey()).Sign(wire.Receipt{
		Issuer: site.BaseURL, RequestID: r.ID, IssuedAt: cmp.Or(r.EndedAt, r.ExpiresAt).Unix(), KeyID: r.Key.ID,
		Title: content.Title, Reason: content.Reason, Details: wire.Stored(content.Details), Policy: r.Approval.Policy(),
		Verdict: lifecycle.VerdictAt(row, lifecycle.StatusOf(row, r.Now)), Unverified: r.Unverified, ActionSHA256: string(r.Approval.Action),
		Decisions: decisionsOf(r.Approval, responses), Asked: askedOf(r.Approval),
		Attachments: lifecycle.AttachmentsOnRecord(content),
	})
}

// decisionsOf returns those that count, with the words of their responses where those have not been erased.
func decisionsOf(a *lifecycle.Approval, responses map[int64]store.Response) (list []wire.ReceiptDecision) {
	recipientOf := map[approval.SeatID]int64{}
	for _, seat := range a.SeatRows {
		recipientOf[approval.SeatID(seat.Seq)] = seat.RecipientSeq
	}
	for _, d := range a.Decisions {
		if !d.Confirmed() {
			continue
		}
		row, kept := responses[recipientOf[d.Seat]]
		response := describeResponse(row)
		list = append(list, wire.ReceiptDecision{
			Email: response.Email, Decision: d.Choice, Verified: d.Evidence.Verification(), SubmittedAt: d.At,
			Comment: response.Comment, Data: response.Data, Changes: response.Changes, Erased: !kept,
		})
	}
	return list
}

// askedOf returns everyone who was ever asked, with what was sent from their seat.
func askedOf(a *lifecycle.Approval) []wire.ReceiptSeat {
	asked := make([]wire.ReceiptSeat, len(a.SeatRows))
	bySeat := map[approval.SeatID]*wire.ReceiptSeat{}
	for i, seat := range a.SeatRows {
		asked[i] = wire.ReceiptSeat{RecipientID: seat.RecipientID, Name: seat.Name, Email: seat.Email, Left: wire.Vacancy(seat.Vacancy)}
		bySeat[approval.SeatID(seat.Seq)] = &asked[i]
	}
	for _, d := range a.Decisions {
		seat := bySeat[d.Seat]
		seat.Unconfirmed = slices.DeleteFunc(seat.Unconfirmed, func(earlier wire.Decision) bool { return earlier == d.Choice })
		if d.Confirmed() {
			seat.Decision = d.Choice
		} else {
			seat.Unconfirmed = append(seat.Unconfirmed, d.Choice)
		}
	}
	return asked
}
