package store

import "time"

// DraftVersion is one saved page of a draft. Its post may be large, and is read by DraftPost.
type DraftVersion struct {
	Seq                          int64
	ID                           string
	DraftSeq, KeySeq, RequestSeq int64
	SavedAt                      time.Time
	Size                         int64 // what it counts for in the quotas
}

const (
	selectDraftVersions = `SELECT v.seq, v.id, draft_seq, key_seq, v.request_seq, saved_at, size FROM draft_versions v `
	filesOfDraft        = `SELECT file_seq FROM draft_files JOIN draft_versions v ON v.seq = version_seq WHERE draft_seq = ?`
)

func (v *DraftVersion) fields() []any {
	return []any{&v.Seq, &v.ID, &v.DraftSeq, &v.KeySeq, &v.RequestSeq, (*millis)(&v.SavedAt), &v.Size}
}

// draftPost is the sealed part of a version.
type draftPost struct{ versionID, post string }

func (p *draftPost) fields() []any { return []any{&p.versionID} }

func (p *draftPost) secrets() secrets {
	return secrets{rowName("draft_versions", p.versionID), []any{&p.post}}
}

// InsertDraftVersion adds a version that refers to some files, and sets its Seq. Files that are not its draft's person's are passed over.
func (tx *Tx) InsertDraftVersion(v *DraftVersion, post string, fileIDs []string) (err error) {
	sealed := draftPost{v.ID, post}
	v.Seq, err = tx.insertSealed(sealed.secrets(), `INSERT INTO draft_versions (slot, sealed, id, draft_seq, key_seq, request_seq, saved_at, size) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		v.ID, v.DraftSeq, v.KeySeq, v.RequestSeq, millis(v.SavedAt), v.Size)
	for i := 0; err == nil && i < len(fileIDs); i++ {
		err = tx.exec(`INSERT INTO draft_files (version_seq, file_seq) SELECT ?, f.seq FROM files f, drafts d
			WHERE f.id = ? AND d.seq = ? AND f.request_seq = d.request_seq AND f.recipient_seq IS NOT DISTINCT FROM d.recipient_seq`, v.Seq, fileIDs[i], v.DraftSeq)
	}
	return err
}

// DraftVersions returns a draft's versions, the newest first.
func (tx *Tx) DraftVersions(draftSeq int64) ([]DraftVersion, error) {
	return all[DraftVersion](tx, selectDraftVersions+`WHERE draft_seq = ? ORDER BY seq DESC`, draftSeq)
}

// DraftVersionsOf returns the versions of all a recipient's drafts, the newest first.
func (tx *Tx) DraftVersionsOf(recipientSeq int64) ([]DraftVersion, error) {
	return all[DraftVersion](tx, selectDraftVersions+`JOIN drafts d ON d.seq = draft_seq WHERE recipient_seq = ? ORDER BY v.seq DESC`, recipientSeq)
}

// OpenDraftVersionsAfter returns the next versions of open links' drafts that follow a seq.
func (tx *Tx) OpenDraftVersionsAfter(seq int64, limit int) ([]DraftVersion, error) {
	return all[DraftVersion](tx, selectDraftVersions+`CROSS JOIN drafts d WHERE d.seq = draft_seq AND v.seq > ? AND recipient_seq IS NULL ORDER BY v.seq LIMIT ?`, seq, limit)
}

// DraftPost returns what a version's page held.
func (tx *Tx) DraftPost(versionSeq int64) (string, error) {
	row, err := one[draftPost](tx, `SELECT id, `+sealedColumns+` FROM draft_versions WHERE seq = ?`, versionSeq)
	return row.post, err
}

// DraftVersionWith returns the seq of the draft's version that holds exactly this post.
func (tx *Tx) DraftVersionWith(draftSeq, size int64, post string) (int64, error) {
	versions, err := all[DraftVersion](tx, selectDraftVersions+`WHERE draft_seq = ? AND size = ?`, draftSeq, size)
	if err != nil {
		return 0, err
	}
	for _, v := range versions {
		if held, err := tx.DraftPost(v.Seq); err != nil || held == post {
			return v.Seq, err
		}
	}
	return 0, ErrNotFound
}

// DraftFiles returns the unsent files that a draft's versions refer to.
func (tx *Tx) DraftFiles(draftSeq int64) ([]File, error) {
	return all[File](tx, selectFiles+`WHERE response_number IS NULL AND seq IN (`+filesOfDraft+`) ORDER BY seq`, draftSeq)
}

// ReplaceDraftVersion deletes a version that a newer one stands for.
func (tx *Tx) ReplaceDraftVersion(seq int64) error {
	return tx.exec(`DELETE FROM draft_versions WHERE seq = ?`, seq)
}

// DeleteDraftVersionsOf deletes what all a recipient's drafts hold.
func (tx *Tx) DeleteDraftVersionsOf(recipientSeq int64) error {
	return tx.exec(`DELETE FROM draft_versions WHERE draft_seq IN (SELECT seq FROM drafts WHERE recipient_seq = ?)`, recipientSeq)
}

// DeleteDraftVersions deletes some of a request's versions, and returns their weight.
func (tx *Tx) DeleteDraftVersions(requestSeq int64, limit int) (int64, error) {
	return tx.deleteWeighed(`SELECT seq, size FROM draft_versions WHERE request_seq = ? LIMIT ?`, `DELETE FROM draft_versions WHERE seq = ?2`, requestSeq, limit)
}

// DeleteDraftVersionsOfFormerLinks is DeleteDraftVersions for those that were saved through an open link that has been replaced.
func (tx *Tx) DeleteDraftVersionsOfFormerLinks(requestSeq int64, limit int) (int64, error) {
	return tx.deleteWeighed(`SELECT v.seq, size FROM draft_versions v JOIN drafts d ON d.seq = draft_seq
		WHERE v.request_seq = ?1 AND origin_hash != (SELECT link_hash FROM requests WHERE seq = ?1) LIMIT ?2`,
		`DELETE FROM draft_versions WHERE seq = ?2`, requestSeq, limit)
}
