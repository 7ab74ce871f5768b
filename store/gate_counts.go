package store

import "time"

// GateCount counts the calls of one tool at one gate that ended alike.
type GateCount struct {
	Gate, Tool, Outcome string
	Calls               int64
	LastAt              time.Time
}

func (c *GateCount) fields() []any {
	return []any{&c.Gate, &c.Tool, &c.Outcome, &c.Calls, (*millis)(&c.LastAt)}
}

// AddGateCount adds to a count.
func (tx *Tx) AddGateCount(c GateCount) error {
	return tx.exec(`INSERT INTO gate_counts (gate, tool, outcome, calls, last_at) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (gate, tool, outcome) DO UPDATE SET calls = gate_counts.calls + excluded.calls, last_at = excluded.last_at`, c.fields()...)
}

// OtherCountedTools returns how many tools a gate has counts of, or 0 if this one is among them.
func (tx *Tx) OtherCountedTools(gate, tool string) (int, error) {
	return value[int](tx, `SELECT CASE WHEN EXISTS (SELECT 1 FROM gate_counts WHERE gate = ?1 AND tool = ?2) THEN 0
		ELSE (SELECT count(DISTINCT tool) FROM gate_counts WHERE gate = ?1) END`, gate, tool)
}

// GateCounts returns all counts, in the order of gate, tool and outcome.
func (tx *Tx) GateCounts() ([]GateCount, error) {
	return all[GateCount](tx, `SELECT gate, tool, outcome, calls, last_at FROM gate_counts ORDER BY gate, tool, outcome`)
}
