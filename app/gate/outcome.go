package gate

import (
	"time"

	"sayso/app/wire"
	"sayso/store"
)

const (
	// approvalLife is how long an approval can be used, and how long the result of its run is kept.
	approvalLife = time.Hour
	// refusalLife is how long a refusal answers the same call.
	refusalLife = 5 * time.Minute
)

// Outcome is how a call stands, or how it ended.
type Outcome string

// The outcomes without a question.
const (
	Allowed Outcome = "allowed"
	Denied  Outcome = "denied"
	// Invalid arguments could not be held to the rules.
	Invalid Outcome = "invalid"
	// Limited is for a key that has too many questions open.
	Limited Outcome = "limited"
)

// The outcomes of a call that has not run.
const (
	Waiting  Outcome = "waiting"
	Declined Outcome = "declined"
	Expired  Outcome = "expired"
	Closed   Outcome = "closed"
	// Approved can run, and Lapsed could have until its hour was over.
	Approved Outcome = "approved"
	Lapsed   Outcome = "lapsed"
	// Void was approved with edits that the rules do not let through, or asked about under settings that have changed.
	Void Outcome = "void"
)

// The outcomes of a call whose approval has been used.
const (
	// Released went to a caller who runs the tool itself.
	Released  Outcome = "released"
	Running   Outcome = "running"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Unknown   Outcome = "unknown"
	// Repeated is for a call that met the approval of the same one, which another had used.
	Repeated Outcome = "repeated"
)

// held is a call that people were asked about, as it stands.
type held struct {
	store.GateCall
	request store.Request
	now     time.Time
}

func loadHeld(tx *store.Tx, call store.GateCall, now time.Time) (held, error) {
	request, err := tx.Request(call.RequestSeq)
	if err == nil && request.Gone(now) {
		err = store.ErrNotFound
	}
	return held{call, request, now}, err
}

func loadHeldBySeq(tx *store.Tx, requestSeq int64, now time.Time) (held, error) {
	call, err := tx.GateCall(requestSeq)
	if err != nil {
		return held{}, err
	}
	return loadHeld(tx, call, now)
}

func (h held) outcome() Outcome {
	switch h.State {
	case store.CallHeld:
		return h.verdict()
	case store.CallReleased:
		return Released
	case store.CallSucceeded:
		return Succeeded
	case store.CallFailed:
		return Failed
	case store.CallVoid:
		return Void
	case store.CallRunning:
		if h.now.Before(h.AliveUntil) {
			return Running
		}
	case store.CallUnknown:
	}
	return Unknown
}

// isSilent reports whether the process that runs the call has not been heard of in time.
func (h held) isSilent() bool { return h.State == store.CallRunning && h.outcome() == Unknown }

// verdict goes by what is recorded, and not by the clock: a decision that came in time may be on its way.
func (h held) verdict() Outcome {
	switch verdict := wire.Verdict(h.request.Verdict); {
	case h.request.Ended == "":
		return Waiting
	case verdict == wire.VerdictApproved && h.endedWithin(approvalLife):
		return Approved
	case verdict == wire.VerdictApproved:
		return Lapsed
	case verdict == wire.VerdictDeclined:
		return Declined
	case verdict == wire.VerdictExpired:
		return Expired
	}
	return Closed
}

// goesOn reports whether the call has yet to run or to end.
func (h held) goesOn() bool {
	outcome := h.outcome()
	return outcome == Waiting || outcome == Approved || outcome == Running
}

func (h held) endedWithin(d time.Duration) bool { return h.now.Before(h.request.EndedAt.Add(d)) }

// answersNewcomer reports whether the same call, made now, gets this one's outcome. If not, people are asked anew.
func (h held) answersNewcomer() bool {
	if outcome := h.outcome(); outcome == Declined || outcome == Closed {
		return h.endedWithin(refusalLife)
	}
	return h.goesOn() || h.isNews()
}

// isNews reports whether the call has ended in a way that its agent has yet to hear of, and must not take for anything else.
func (h held) isNews() bool {
	switch h.outcome() {
	case Expired:
		return !h.Told && h.endedWithin(refusalLife)
	case Succeeded, Failed:
		return !h.Told && h.now.Before(h.ResultUntil)
	case Unknown:
		return !h.Told
	default:
		return false
	}
}

// ForgetAfterRestore keeps an approval in a backup from running its call a second time.
func ForgetAfterRestore(tx *store.Tx, taken time.Time) error {
	return tx.LoseTrackOfGateCalls(taken.Add(-approvalLife))
}
