package ask

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"sayso/app/lifecycle"
	"sayso/render"
	"sayso/render/jsontree"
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
	if t.link.Correction != nil && t.Data != "" { // the earlier files that it does not keep; a refusal leaves them for the next revision
		if err := t.tx.HoldFiles(t.recipient.Seq, nil); err != nil {
			return err
		}
	}
	ids, err := t.markDraftSent()
	if err != nil {
		return err
	}
	if t.sub.Page != nil {
		ids = append(fileIDsIn(t.sub.Page.Post), ids...)
	}
	if err := t.keepCopied(ids); err != nil {
		return err
	}
	if t.recipient != nil {
		return errors.Join(t.tx.DeleteDraftVersionsOf(t.recipient.Seq), t.tx.ReleaseFilesOf(t.recipient.Seq, t.request.Now))
	}
	// On an open link, only their page tells which are theirs.
	for i := 0; err == nil && i < len(ids); i++ {
		err = t.tx.ReleaseFile(t.request.Seq, ids[i], t.request.Now)
	}
	return err
}

// keepCopied lets the uploads that the answer holds as data URLs stay a while, one for each, since a page
// that is sent twice is known by that answer. ids are those that the page and its draft have.
func (t *turn) keepCopied(ids []string) error {
	left := copiesIn(t.Data)
	if len(left) == 0 {
		return nil
	}
	if t.recipient != nil { // a code's page names none
		files, err := t.tx.UnsentFiles(t.recipient.Seq)
		if err != nil {
			return err
		}
		for _, f := range slices.Backward(files) {
			ids = append(ids, f.ID)
		}
	}
	seen := map[string]bool{}
	for _, id := range ids {
		f, err := t.tx.File(id)
		if store.IgnoreMissing(err) != nil {
			return err
		}
		i := slices.Index(left, string(f.SHA256))
		if err != nil || i < 0 || !f.Inline || seen[id] {
			continue
		}
		left, seen[id] = slices.Delete(left, i, i+1), true
		if err := t.tx.ReleaseFile(t.request.Seq, id, t.request.Now.Add(lifecycle.UploadGrace)); err != nil {
			return err
		}
	}
	return nil
}

// copiesIn returns the SHA-256 of each file that an answer holds as a data URL.
func copiesIn(data string) (sums []string) {
	const mark = ";base64,"
	if !strings.Contains(data, mark) {
		return nil
	}
	for _, text := range jsontree.Stored(data).Strings() {
		_, encoded, found := strings.Cut(text, mark)
		content, err := base64.StdEncoding.DecodeString(encoded)
		if found && err == nil {
			sum := sha256.Sum256(content)
			sums = append(sums, string(sum[:]))
		}
	}
	return sums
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
