package ask

import (
	"errors"

	"sayso/app/lifecycle"
	"sayso/render"
	"sayso/store"
)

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
