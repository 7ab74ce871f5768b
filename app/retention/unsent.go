package retention

import "sayso/store"

// deleteUnsent takes on a batch of what can no longer be sent to a request, which has ended or has a new open link.
func deleteUnsent(tx *store.Tx, seq int64) error {
	r, err := tx.Request(seq)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	deleteVersions := tx.DeleteDraftVersions
	if r.Ended == "" {
		deleteVersions = tx.DeleteDraftVersionsOfFormerLinks
	}
	weight, err := deleteVersions(seq, batch)
	if err != nil || weight >= batch {
		return err
	}
	if r.Ended != "" {
		released, err := tx.ReleaseFiles(seq, r.EndedAt, batch)
		if err != nil || released == batch {
			return err
		}
	}
	return tx.ClearUnsentLeft(seq)
}
