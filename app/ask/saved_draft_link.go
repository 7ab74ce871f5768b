package ask

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/store"
)

// SavedDraft is a saved draft as the holder of its own link finds it. That link stands for the request's
// link through which the draft was saved: it can do what that one can, and ends when that one does.
type SavedDraft struct {
	// Versions has the newest first. It is empty once the draft can no longer be sent.
	Versions    []store.DraftVersion
	EmailStatus wire.EmailStatus
	// OriginToken is that of the request's link.
	OriginToken string
	// Sent says that the response came from one of its pages, without the step that asks for a code.
	Sent bool

	seq  int64
	hash []byte
}

var errDraftSent = fault.New(fault.AlreadyAnswered, "This draft has been sent, and its link takes no second answer.")

// readDraftLink is readLink for the link of a saved draft.
func (s *Service) readDraftLink(ctx context.Context, b bearer) (*Link, error) {
	var d store.Draft
	var versions []store.DraftVersion
	var sentAs store.Response
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		d, err = tx.DraftByLink(b.hash)
		if err != nil {
			return err
		}
		if d.ResponseNumber != 0 {
			sentAs, err = tx.Response(d.RequestSeq, d.ResponseNumber)
			return err
		}
		versions, err = tx.DraftVersions(d.Seq)
		return err
	})
	if err != nil {
		return nil, cmp.Or[error](store.IgnoreMissing(err), errNoLink)
	}
	l, err := s.readLink(ctx, bearer{hash: d.OriginHash, ticket: b.ticket, cookie: b.cookie})
	if err != nil {
		return nil, err
	}
	l.Draft = &SavedDraft{seq: d.Seq, hash: b.hash, EmailStatus: wire.EmailStatus(d.EmailStatus), OriginToken: s.tokenOf(l), Sent: d.ResponseNumber != 0}
	if l.Draft.Sent && l.Request.Open {
		l.Refusal = errDraftSent
	}
	if l.Draft.Sent && l.Response == nil { // an open link's answers are for the page that sent them
		l.Response = &store.Response{ID: sentAs.ID, SubmittedAt: sentAs.SubmittedAt, Decision: sentAs.Decision}
	}
	if l.Refusal == nil {
		l.Draft.Versions = versions
	}
	return l, nil
}

func (s *Service) tokenOf(l *Link) string {
	if p := l.Recipient; p != nil {
		return s.core.Keyring.LinkToken(p.ID, p.LinkCounter)
	}
	return s.core.Keyring.LinkToken(l.Request.ID, l.Request.LinkCounter)
}

// SavedPost returns what the page of one of the link's versions held, with that version's id among its inputs.
// It gives the newest where there is none with this id, and nil where the draft has just been deleted.
func (s *Service) SavedPost(ctx context.Context, l *Link, versionID string) (post url.Values, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		versions, err := tx.DraftVersions(l.Draft.seq)
		if err != nil || len(versions) == 0 {
			return err
		}
		version := versions[max(0, slices.IndexFunc(versions, func(v store.DraftVersion) bool { return v.ID == versionID }))]
		stored, err := tx.DraftPost(version.Seq)
		post, _ = url.ParseQuery(stored) // Encode wrote it
		post.Set(render.InputSaved, version.ID)
		l.Draft.Versions = versions
		return err
	})
	return post, err
}

// checkDraft refuses the link of a draft that has been sent or erased since it was looked up.
func (l *Link) checkDraft(tx *store.Tx) error {
	if l.Draft == nil {
		return nil
	}
	d, err := tx.Draft(l.Draft.seq)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return errNoLink
	case d.ResponseNumber != 0:
		return errDraftSent
	}
	return err
}

// draftOfPage returns the draft that a page belongs to: its link's, or else the one that was begun with its nonce.
func (l *Link) draftOfPage(tx *store.Tx, nonce string) (store.Draft, error) {
	if l.Draft != nil {
		return tx.Draft(l.Draft.seq)
	}
	return tx.DraftByTicket(l.Request.Seq, l.hash, draftTicket(nonce))
}
