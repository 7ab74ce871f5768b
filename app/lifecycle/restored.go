package lifecycle

import (
	"sayso/app/approval"
	"sayso/app/wire"
)

// Restored is why an approval that was open in a backup is closed.
const Restored = "it was restored from a backup, and may have been decided since that was made"

// CloseAsRestored ends an approval that was open in a backup. One whose time has run out
// since is closed too, since "expired" would claim that nobody had decided in time.
func (r *Request) CloseAsRestored(actor string) error {
	outcome := r.Outcome()
	outcome.Verdict, outcome.Unverified, outcome.Obstacle = wire.VerdictClosed, false, approval.Obstacle(Restored)
	if err := r.tx.MarkEndedByRestore(r.Seq); err != nil {
		return err
	}
	return r.end(ending{status: wire.StatusClosed, obstacle: Restored, outcome: outcome}, actor, nil)
}

// ClosedAsRestored reports whether that is how a request has ended.
func (r *Request) ClosedAsRestored() (bool, error) {
	if wire.Verdict(r.Verdict) != wire.VerdictClosed {
		return false, nil
	}
	return r.tx.EndedByRestore(r.Seq)
}
