package store

import "time"

// CallState says what has been done with the approval of a gate's call.
type CallState string

// The states. A call is held until its approval is used, whatever the verdict.
const (
	CallHeld      CallState = "held"
	CallReleased  CallState = "released" // to a caller who runs it
	CallRunning   CallState = "running"
	CallSucceeded CallState = "succeeded"
	CallFailed    CallState = "failed"
	CallUnknown   CallState = "unknown"
	CallVoid      CallState = "void" // it may not run, whatever the verdict
)

// GateCall is a tool call that people are asked about.
type GateCall struct {
	RequestSeq int64
	Gate, Tool string
	// KeySeq is the caller's key. The request is that of the gate's own.
	KeySeq int64
	Hash   []byte
	// TermsHash stands for the settings of a server's gate. It is nil at a local one.
	TermsHash []byte
	State     CallState
	// ClaimantHash stands for the callId or the task that used the approval, at UsedAt.
	ClaimantHash []byte
	UsedAt       time.Time
	// A running call's process is taken to have died once AliveUntil has passed.
	AliveUntil time.Time
	// Told says that the agent has heard how it ended.
	Told bool
	// Result is the tool's, and is kept until ResultUntil.
	Result      string
	ResultUntil time.Time
}

const selectGateCalls = `SELECT request_seq, gate, key_seq, call_hash, terms_hash, state, claimant_hash, used_at, alive_until, told, result_until, ` + sealedColumns + ` FROM gate_calls `

func (c *GateCall) fields() []any {
	return []any{
		&c.RequestSeq, &c.Gate, &c.KeySeq, &c.Hash, &c.TermsHash, &c.State, &c.ClaimantHash, (*millis)(&c.UsedAt), (*millis)(&c.AliveUntil), &c.Told, (*millis)(&c.ResultUntil),
	}
}

func (c *GateCall) secrets() secrets {
	return secrets{rowName("gate_calls", c.RequestSeq, c.KeySeq, c.Hash), []any{&c.Tool, &c.Result}}
}

// InsertGateCall adds a call that is held.
func (tx *Tx) InsertGateCall(c GateCall) error {
	return tx.execSealed(c.secrets(), `INSERT INTO gate_calls (slot, sealed, request_seq, gate, key_seq, call_hash, terms_hash, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		c.RequestSeq, c.Gate, c.KeySeq, c.Hash, c.TermsHash, CallHeld)
}

// UpdateGateCall saves all that can change about a call.
func (tx *Tx) UpdateGateCall(c GateCall) error {
	tx.touch(RequestTopic(c.RequestSeq))
	return tx.updateSealed(c.secrets(), `UPDATE gate_calls SET slot = ?, sealed = ?, state = ?, claimant_hash = ?, used_at = ?, alive_until = ?, told = ?, result_until = ?
		WHERE request_seq = ?`, c.State, c.ClaimantHash, millis(c.UsedAt), millis(c.AliveUntil), c.Told, millis(c.ResultUntil), c.RequestSeq)
}

// KeepGateCallAlive puts off the time at which a running call is given up.
func (tx *Tx) KeepGateCallAlive(requestSeq int64, until time.Time) error {
	return tx.exec(`UPDATE gate_calls SET alive_until = ? WHERE request_seq = ? AND state = 'running'`, millis(until), requestSeq)
}

// MarkGateCallTold records that the agent has heard how a call ended.
func (tx *Tx) MarkGateCallTold(requestSeq int64) error {
	return tx.exec(`UPDATE gate_calls SET told = TRUE WHERE request_seq = ?`, requestSeq)
}

// GateCall returns the call that a request asks about.
func (tx *Tx) GateCall(requestSeq int64) (GateCall, error) {
	return one[GateCall](tx, selectGateCalls+`WHERE request_seq = ?`, requestSeq)
}

// LatestGateCall returns the newest call with this hash.
func (tx *Tx) LatestGateCall(hash []byte) (GateCall, error) {
	return one[GateCall](tx, selectGateCalls+`WHERE call_hash = ? ORDER BY request_seq DESC LIMIT 1`, hash)
}

// LastUsedGateCall returns the newest call with this hash that has run, or may have.
func (tx *Tx) LastUsedGateCall(hash []byte) (GateCall, error) {
	return one[GateCall](tx, selectGateCalls+`WHERE call_hash = ? AND state NOT IN ('held', 'void') ORDER BY request_seq DESC LIMIT 1`, hash)
}

// GateCallUsedBy returns the newest call with this hash whose approval went to one callId.
func (tx *Tx) GateCallUsedBy(hash, claimantHash []byte) (GateCall, error) {
	return one[GateCall](tx, selectGateCalls+`WHERE call_hash = ? AND claimant_hash = ? ORDER BY request_seq DESC LIMIT 1`, hash, claimantHash)
}

// RecentGateCalls returns a gate's newest calls, and as many of the newest that were sent and have no result.
func (tx *Tx) RecentGateCalls(gate string, limit int) ([]GateCall, error) {
	return all[GateCall](tx, selectGateCalls+`WHERE request_seq IN (
		SELECT * FROM (SELECT request_seq FROM gate_calls WHERE gate = ?1 ORDER BY request_seq DESC LIMIT ?2) AS few UNION
		SELECT * FROM (SELECT request_seq FROM gate_calls WHERE gate = ?1 AND state IN ('running', 'unknown') ORDER BY request_seq DESC LIMIT ?2) AS few
	) ORDER BY request_seq DESC`, gate, limit)
}

// OpenGateCalls returns a key's calls, at all gates, whose approval has not ended.
func (tx *Tx) OpenGateCalls(keySeq int64) ([]GateCall, error) {
	return all[GateCall](tx, selectGateCalls+`WHERE key_seq = ? AND state = 'held' AND (SELECT ended FROM requests WHERE seq = request_seq) = ''`, keySeq)
}

const mayYetRun = `state = 'held' AND (SELECT ended = '' OR verdict = 'approved' AND ended_at > ? FROM requests WHERE seq = request_seq)`

// GateCallsThatMayRun returns those that are undecided, or that were approved after a time and have not run.
func (tx *Tx) GateCallsThatMayRun(approvedAfter time.Time) ([]GateCall, error) {
	return all[GateCall](tx, selectGateCalls+`WHERE `+mayYetRun, millis(approvedAfter))
}

// LoseTrackOfGateCalls marks as unknown the calls that are running, and those that may run.
func (tx *Tx) LoseTrackOfGateCalls(approvedAfter time.Time) error {
	return tx.exec(`UPDATE gate_calls SET state = 'unknown', told = FALSE WHERE state = 'running' OR `+mayYetRun, millis(approvedAfter))
}

// NextGateResultToDrop returns the call whose result is to go first.
func (tx *Tx) NextGateResultToDrop() (GateCall, error) {
	return one[GateCall](tx, selectGateCalls+`WHERE result_until IS NOT NULL ORDER BY result_until LIMIT 1`)
}

// DropGateResult deletes a call's result.
func (tx *Tx) DropGateResult(requestSeq int64) error {
	c, err := tx.GateCall(requestSeq)
	if err != nil {
		return IgnoreMissing(err)
	}
	c.Result, c.ResultUntil = "", time.Time{}
	return tx.UpdateGateCall(c)
}
