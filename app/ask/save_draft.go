package ask

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/url"
	"slices"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/render"
	"sayso/render/form"
	"sayso/store"
)

const (
	// mostDrafts is the limit on a recipient's drafts, each of which is a mail, and on a draft's versions.
	mostDrafts = 20
	// draftRowBytes is what a version counts for beside its post, so that the quotas bound empty ones too.
	draftRowBytes = 1000
	// mostDraftFiles leaves room for the files of fields that are hidden for now.
	mostDraftFiles = 10 * form.MaxFiles
)

// Why a page was not saved, other than ErrNoRoom, a SecretsError and its link's refusal.
var (
	ErrTooManyDrafts = fault.New(fault.Conflict, "This link has as many saved drafts, or this draft as many versions, as it can have.")
	ErrPreviewDraft  = fault.New(fault.Conflict, "A preview stores nothing.")
)

// SecretsError names the inputs of a page that look as if they held a secret.
type SecretsError struct{ Inputs []string }

func (*SecretsError) Error() string { return "the page holds what looks like a secret" }

// UnsentPage is a page that its person wants to finish later.
type UnsentPage struct {
	Post url.Values
	// NotSecret is their word that it holds no secret.
	NotSecret bool
	// Allow, if set, is asked before a new draft is begun.
	Allow func() error
	// Locale and TimeZone are the page's, for a recipient who has none of their own. TimeZone may be empty.
	Locale, TimeZone string
}

// SaveDraft stores a page as it stands, valid or not, and returns the token of its draft's link. A new draft's
// link is mailed to its recipient. The page replaces the version that it was drawn from and no other, so
// a save from a page that is out of date loses nothing.
func (s *Service) SaveDraft(ctx context.Context, l *Link, page UnsentPage) (token string, err error) {
	if l.Refusal != nil {
		return "", l.Refusal
	}
	if l.Request.Preview {
		return "", ErrPreviewDraft
	}
	post := maps.Clone(page.Post)
	for _, passing := range []string{form.ActionName, render.InputCheck, render.InputSolution, render.InputSaved, render.InputNewest} {
		post.Del(passing)
	}
	if inputs := inputsWithSecrets(l, post); len(inputs) > 0 && !page.NotSecret {
		return "", &SecretsError{inputs}
	}
	// The nonce leads to the draft's link, so one that could be guessed must lead nowhere.
	if len(post.Get(render.InputNonce)) < len(rand.Text()) {
		post.Set(render.InputNonce, l.NewNonce())
	}
	sv := &save{link: l, page: page, nonce: post.Get(render.InputNonce), post: post.Encode(), fileIDs: fileIDsIn(post)}
	err = s.writeWithRoom(ctx, func(tx *store.Tx) (err error) {
		sv.tx = tx
		sv.request, sv.recipient, err = l.Reload(s.core, tx)
		if err != nil {
			return err
		}
		return s.save(sv)
	})
	if err != nil {
		return "", err
	}
	notify.AwaitDraftLink(ctx, s.core, &sv.draft)
	return s.core.Keyring.DraftToken(sv.draft.ID), nil
}

// save is a page on its way into a draft.
type save struct {
	link        *Link
	page        UnsentPage
	nonce, post string
	fileIDs     []string

	tx        *store.Tx
	request   *lifecycle.Request
	recipient *store.Recipient // nil on an open link
	draft     store.Draft
}

func (s *Service) save(sv *save) (err error) {
	if err := cmp.Or(sv.link.checkDraft(sv.tx), refusal(sv.request, sv.recipient)); err != nil {
		return err
	}
	sv.draft, err = sv.link.draftOfPage(sv.tx, sv.nonce)
	if errors.Is(err, store.ErrNotFound) {
		err = s.beginDraft(sv)
	}
	if err != nil {
		return err
	}
	growth, err := sv.addVersion()
	if err != nil {
		return err
	}
	// Last, so that the version's own files are safe.
	return s.makeRoom(sv.tx, addition{request: sv.request, recipient: sv.recipient, bytes: growth, stored: growth})
}

func (s *Service) beginDraft(sv *save) error {
	if sv.page.Allow != nil {
		if err := sv.page.Allow(); err != nil {
			return err
		}
	}
	sv.draft = store.Draft{
		ID: keyring.NewID("drf"), OriginHash: sv.link.hash, Ticket: draftTicket(sv.nonce), RequestSeq: sv.request.Seq,
		Locale: sv.page.Locale, TimeZone: sv.page.TimeZone,
	}
	if sv.recipient != nil {
		sv.draft.RecipientSeq = sv.recipient.Seq
		earlier, err := sv.tx.CountDrafts(sv.recipient.Seq, sv.link.hash)
		if err != nil || earlier >= mostDrafts {
			return cmp.Or[error](err, ErrTooManyDrafts)
		}
	}
	if err := sv.tx.InsertDraft(&sv.draft, keyring.Hash(s.core.Keyring.DraftToken(sv.draft.ID))); err != nil {
		return err
	}
	return notify.SendDraftLink(sv.tx, sv.request, sv.recipient, &sv.draft)
}

// addVersion makes the page its draft's newest version, and returns how many bytes the draft has grown by.
func (sv *save) addVersion() (growth int64, err error) {
	added := store.DraftVersion{
		ID: keyring.NewID("ver"), DraftSeq: sv.draft.Seq, KeySeq: sv.request.KeySeq, RequestSeq: sv.request.Seq,
		SavedAt: sv.request.Now, Size: int64(len(sv.post)) + draftRowBytes,
	}
	versions, versionsErr := sv.tx.DraftVersions(sv.draft.Seq)
	twin, twinErr := sv.tx.DraftVersionWith(sv.draft.Seq, added.Size, sv.post)
	if err := errors.Join(versionsErr, store.IgnoreMissing(twinErr)); err != nil {
		return 0, err
	}
	drawnFrom := sv.page.Post.Get(render.InputSaved)
	if len(versions) > 0 && versions[0].Seq == twin && versions[0].ID != drawnFrom { // a double tap, or a reply was lost
		return 0, nil
	}
	growth, kept := added.Size, 0
	for _, v := range versions {
		if v.ID != drawnFrom && v.Seq != twin {
			kept++
			continue
		}
		growth -= v.Size
		if err := sv.tx.ReplaceDraftVersion(v.Seq); err != nil {
			return 0, err
		}
	}
	if kept >= mostDrafts {
		return 0, ErrTooManyDrafts
	}
	return growth, sv.tx.InsertDraftVersion(&added, sv.post, sv.fileIDs)
}

// draftTicket stands for a page's nonce, which only the person's browser knows.
func draftTicket(nonce string) []byte { return keyring.Hash("draft\x00" + nonce)[:16] }

// fileIDsIn returns the ids of the uploads that a page refers to, each once.
func fileIDsIn(post url.Values) []string {
	ids := UploadIDs(post)
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return ids[:min(len(ids), mostDraftFiles)]
}

// inputsWithSecrets lets a draft be held to the rule for answers: what looks like a secret is stored only if the person says that it is none.
func inputsWithSecrets(l *Link, post url.Values) (inputs []string) {
	harmless := withoutSecrets(post, l.Prefill())
	for name, texts := range post {
		if len(harmless[name]) < len(texts) {
			inputs = append(inputs, name)
		}
	}
	return inputs
}
