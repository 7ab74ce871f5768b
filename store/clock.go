package store

import "time"

// ClockRecord is when Sayso last ran, and the jumps of the clock that deletions do not go by yet, the oldest first.
type ClockRecord struct {
	RanAt time.Time
	Jumps []ClockJump
}

// ClockJump is how far the clock went ahead, and how much longer Sayso must run before it goes by that.
type ClockJump struct {
	SeenAt         time.Time
	Ahead, HeldFor time.Duration
}

func (j *ClockJump) fields() []any { return []any{(*millis)(&j.SeenAt), &j.Ahead, &j.HeldFor} }

// ClockRecord returns the record. RanAt is zero in a new database.
func (tx *Tx) ClockRecord() (ClockRecord, error) {
	ranAt, err := value[millis](tx, `SELECT ran_at FROM site`)
	if err != nil {
		return ClockRecord{}, err
	}
	jumps, err := all[ClockJump](tx, `SELECT seen_at, ahead, held_for FROM clock_jumps ORDER BY seq`)
	return ClockRecord{time.Time(ranAt), jumps}, err
}

// SetClockRecord replaces the record.
func (tx *Tx) SetClockRecord(r ClockRecord) error {
	if err := tx.exec(`DELETE FROM clock_jumps`); err != nil {
		return err
	}
	for _, j := range r.Jumps {
		if _, err := tx.insert(`INSERT INTO clock_jumps (seen_at, ahead, held_for) VALUES (?, ?, ?)`, j.fields()...); err != nil {
			return err
		}
	}
	return tx.exec(`UPDATE site SET ran_at = ?`, millis(r.RanAt))
}
