package store

import (
	"database/sql/driver"
	"fmt"
	"maps"
	"time"

	"github.com/go-json-experiment/json"
)

// Reach is what one channel has done with a recipient's link.
type Reach struct {
	Status string `json:"status"`
	// DueAt is set while the invitation waits for a later attempt.
	DueAt time.Time `json:"dueAt,omitzero"`
	// SentAt is of the last invitation or reminder.
	SentAt     time.Time `json:"sentAt,omitzero"`
	RemindedAt time.Time `json:"remindedAt,omitzero"`
	Reminders  int       `json:"reminders,omitzero"`
}

// Reaches has a Reach for each channel that has had to do with a recipient.
type Reaches map[string]Reach

// With returns a copy in which one channel's differs, since copies of a Recipient share the map.
func (r Reaches) With(channel string, reach Reach) Reaches {
	changed := Reaches{}
	maps.Copy(changed, r)
	changed[channel] = reach
	return changed
}

// Value stores them as JSON.
func (r Reaches) Value() (driver.Value, error) {
	if len(r) == 0 {
		return "", nil
	}
	text, err := json.Marshal(r)
	return string(text), err
}

// Scan reads what Value stored.
func (r *Reaches) Scan(src any) error {
	text, ok := src.(string)
	switch {
	case !ok:
		return fmt.Errorf("a recipient's reaches are stored as %T", src)
	case text == "":
		return nil
	}
	return json.Unmarshal([]byte(text), r)
}

// SetReaches saves a recipient's.
func (tx *Tx) SetReaches(r *Recipient) error {
	return tx.exec(`UPDATE recipients SET reaches = ? WHERE seq = ?`, r.Reaches, r.Seq)
}
