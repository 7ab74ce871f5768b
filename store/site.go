package store

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Site is how the process that serves the links, or last did, can be reached, and how it reaches people.
type Site struct {
	Listen, BaseURL string
	CanMail         bool
	// HasProvider says that people can sign in at a provider.
	HasProvider bool
	// OtherChannels are those beside mail, comma-separated.
	OtherChannels string
	// Pauses is JSON, so that sites can be compared. A new leader has none.
	Pauses string
}

func (s *Site) fields() []any {
	return []any{&s.Listen, &s.BaseURL, &s.CanMail, &s.HasProvider, &s.OtherChannels, &s.Pauses}
}

// CanDeliver reports whether it has any channel.
func (s Site) CanDeliver() bool { return s.CanMail || s.OtherChannels != "" }

// Channels returns all that it has, mail first.
func (s Site) Channels() []string {
	var channels []string
	if s.CanMail {
		channels = append(channels, JobMail)
	}
	if s.OtherChannels == "" {
		return channels
	}
	return append(channels, strings.Split(s.OtherChannels, ",")...)
}

// Has reports whether it has a channel.
func (s Site) Has(channel string) bool { return slices.Contains(s.Channels(), channel) }

// PausedUntil returns when a channel's pause ends, or the zero time if it has none now.
func (s Site) PausedUntil(channel string, now time.Time) time.Time {
	if s.Pauses == "" {
		return time.Time{}
	}
	end := s.pauseEnds()[channel]
	if !end.After(now) {
		return time.Time{}
	}
	return end
}

func (s Site) pauseEnds() map[string]time.Time {
	ends := map[string]time.Time{}
	_ = json.Unmarshal([]byte(s.Pauses), &ends) // it is empty, or SetPause wrote it
	return ends
}

// Site returns what the last leader recorded. It is empty before there was one.
func (tx *Tx) Site() (Site, error) {
	return one[Site](tx, `SELECT listen, base_url, can_mail, has_provider, other_channels, pauses FROM site`)
}

// Site is that of a Tx, also where the database has yet to be migrated.
func (in *Inspection) Site() (Site, error) {
	outdated, err := in.Outdated()
	if err == nil && outdated {
		return one[Site](in.Tx, `SELECT listen, base_url, can_mail, FALSE, '', '' FROM site`)
	}
	return in.Tx.Site()
}

// SetSite records a new leader.
func (tx *Tx) SetSite(s Site) error {
	return tx.exec(`UPDATE site SET listen = ?, base_url = ?, can_mail = ?, has_provider = ?, other_channels = ?, pauses = ?`, s.fields()...)
}

// SetPause notes that a channel's service takes nothing before a time.
func (tx *Tx) SetPause(channel string, until time.Time) error {
	site, err := tx.Site()
	if err != nil {
		return err
	}
	ends := site.pauseEnds()
	ends[channel] = until.UTC()
	pauses, err := json.Marshal(ends)
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE site SET pauses = ?`, string(pauses))
}

// DeletePauses ends those of all channels.
func (tx *Tx) DeletePauses() error { return tx.exec(`UPDATE site SET pauses = ''`) }

// Fingerprint returns that of the secret which the data belongs with, or nil if none is recorded.
func (tx *Tx) Fingerprint() ([]byte, error) {
	return value[[]byte](tx, `SELECT fingerprint FROM site`)
}
