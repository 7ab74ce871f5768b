package dashboard

import "time"

// GatesPage lists the gates.
type GatesPage struct {
	Frame
	Gates []Gate
}

// Gate is one gate, and what it has seen.
type Gate struct {
	Name string
	// Settings are nil for a gate that has had calls and that this process does not serve.
	Settings *GateSettings
	Calls    []HeldCall
	Tools    []ToolCounts
}

func (g Gate) unknownCalls() int {
	count := 0
	for _, call := range g.Calls {
		if call.Outcome == outcomeUnknown {
			count++
		}
	}
	return count
}

// GateSettings are those that hold no secret. Upstream is empty without one.
type GateSettings struct {
	Keys      []string
	Upstream  string
	Connected bool
	Rules     []Rule
	// Otherwise is for a call that matches no rule. It is empty where each call matches one.
	Otherwise string
}

// Rule is one of a gate's. Then is worded, such as "allow".
type Rule struct {
	Tools      []string
	When, Then string
}

// HeldCall is one that people were asked about. Key is the caller's.
type HeldCall struct {
	RequestID, Key, Tool string
	AskedAt              time.Time
	Outcome              Outcome
}

// ToolCounts says how the calls of one tool were answered.
type ToolCounts struct {
	Tool   string
	Counts []OutcomeCount
	LastAt time.Time
}

func (t ToolCounts) total() int {
	total := 0
	for _, count := range t.Counts {
		total += count.Calls
	}
	return total
}

// OutcomeCount is how many calls had an outcome.
type OutcomeCount struct {
	Outcome Outcome
	Calls   int
}
