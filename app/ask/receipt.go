package ask

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-jose/go-jose/v4"

	"sayso/app/fault"
	"sayso/app/receipt"
	"sayso/app/wire"
	"sayso/store"
)

// Receipt returns the signed record of an approval that has a verdict.
func (s *Service) Receipt(ctx context.Context, c Caller, in wire.Target) (out wire.Signed, err error) {
	status, err := s.status(ctx, c, in.RequestID, page{limit: 1}) // it records an expiry
	switch {
	case err != nil:
		return out, err
	case status.Mode != wire.ModeApproval:
		return out, fault.New(fault.Conflict, "This request is a form, and only an approval has a receipt.")
	case !status.Ended():
		return out, fault.New(fault.Conflict, "This approval has no verdict yet. Wait for its status to end.")
	}
	err = s.read(ctx, func(tx *store.Tx) error {
		r, err := s.find(tx, c, in.RequestID)
		if err == nil {
			out.Receipt, err = s.sign(tx, &r)
		}
		return err
	})
	return out, err
}

// ReceiptKeys returns the public keys that check receipts.
func (s *Service) ReceiptKeys() jose.JSONWebKeySet {
	return receipt.NewSigner(s.keyring.ReceiptKey()).PublicKeys()
}

func (s *Service) sign(tx *store.Tx, r *store.Request) (string, error) {
	site, siteErr := tx.Site()
	key, keyErr := tx.Key(r.KeySeq)
	content, err := tx.Content(r.Seq)
	if err := errors.Join(siteErr, keyErr, err); err != nil {
		return "", err
	}
	claims := wire.Receipt{
		Issuer: site.BaseURL, RequestID: r.ID, IssuedAt: cmp.Or(r.EndedAt, r.ExpiresAt).Unix(), KeyID: key.ID, Title: content.Title,
		Reason: content.Reason, Details: asJSON(content.Details), Policy: wire.Policy(r.Policy), Verdict: verdictOf(r, statusOf(r, s.now())),
	}
	err = tx.EachResponse(r.Seq, 0, func(stored store.Response) bool {
		d := describeResponse(stored)
		claims.Decisions = append(claims.Decisions, wire.Decision{
			Email: d.Email, Decision: d.Decision, Verified: d.Verified, SubmittedAt: d.SubmittedAt, Comment: d.Comment, Data: d.Data, Changes: d.Changes,
		})
		return true
	})
	if err != nil {
		return "", err
	}
	return receipt.NewSigner(s.keyring.ReceiptKey()).Sign(claims)
}
