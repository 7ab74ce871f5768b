package ask

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"sayso/app/fault"
	"sayso/app/lifecycle"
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
func (s *Service) readDraftLink(ctx context.Context, hash, ticket []byte) (*Link, error) {
	var d store.Draft
	var versions []store.DraftVersion
	var sentAs store.Response
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		d, err = tx.DraftByLink(hash)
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
	l, err := s.readLink(ctx, d.OriginHash, ticket)
	if err != nil {
		return nil, err
	}
	l.Draft = &SavedDraft{seq: d.Seq, hash: hash, EmailStatus: wire.EmailStatus(d.EmailStatus), OriginToken: s.tokenOf(l), Sent: d.ResponseNumber != 0}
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

// NewerDraftError stops a page whose sending would delete a saved version that it has not told of.
type NewerDraftError struct{ Token, VersionID string }

func (*NewerDraftError) Error() string { return "a newer version of the page has been saved" }

// checkNewestSeen gives the draft's link away, but only to a page that has its nonce.
func (s *Service) checkNewestSeen(t *turn) error {
	if t.sub.Page == nil || t.request.UploadBytes == 0 || refusal(t.request, t.recipient) != nil {
		return nil
	}
	d, err := t.link.draftOfPage(t.tx, t.sub.Nonce)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	versions, err := t.tx.DraftVersions(d.Seq)
	if err != nil || len(versions) == 0 || versions[0].ID == t.sub.Page.Post.Get(render.InputNewest) {
		return err
	}
	return &NewerDraftError{s.core.Keyring.DraftToken(d.ID), versions[0].ID}
}

// dropUnsent deletes what the person had saved or uploaded besides the response that has just been recorded.
func (t *turn) dropUnsent() error {
	if t.request.UploadBytes == 0 { // nobody has a draft or a file, which spares most answers the statements below
		return nil
	}
	release := lifecycle.FileRelease(t.request.Now)
	ids, err := t.markDraftSent()
	if t.recipient != nil {
		return errors.Join(err, t.tx.DeleteDraftVersionsOf(t.recipient.Seq), t.tx.ReleaseFilesOf(t.recipient.Seq, release))
	}
	// On an open link, only their page tells which are theirs.
	if t.sub.Page != nil {
		ids = append(ids, fileIDsIn(t.sub.Page.Post)...)
	}
	for i := 0; err == nil && i < len(ids); i++ {
		err = t.tx.ReleaseFile(t.request.Seq, ids[i], release)
	}
	return err
}

// markDraftSent returns the ids of the unsent files that the page's draft had, if it had a draft.
func (t *turn) markDraftSent() (fileIDs []string, err error) {
	d, err := t.link.draftOfPage(t.tx, t.sub.Nonce)
	if err != nil {
		return nil, store.IgnoreMissing(err)
	}
	files, err := t.tx.DraftFiles(d.Seq)
	for _, f := range files {
		fileIDs = append(fileIDs, f.ID)
	}
	return fileIDs, errors.Join(err, t.tx.MarkDraftSent(d.Seq, t.Number))
}
