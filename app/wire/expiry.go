package wire

import (
	"errors"
	"regexp"
	"strings"
	"time"
)

// Expiry says when a request's links stop working: After a while, or At a point in time. The zero value means that none was given.
type Expiry struct {
	After Duration
	At    time.Time
}

const exampleTime = `"2035-03-05T17:00:00+01:00"`

var (
	errExpiry   = errors.New(`use a duration such as "30m", "48h", "7d" or "P7D", a number of seconds, or a time with its offset, such as ` + exampleTime)
	errNoOffset = errors.New("this has no offset from UTC, so it could be any of several moments: write the time and its offset, as in " + exampleTime)
	errNoTime   = errors.New("there is no such date or time: write one like " + exampleTime)

	// pointInTime is RFC 3339 with the liberties that date libraries take: a space for the T, no seconds, a short offset, a zone's name after it.
	pointInTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?(?:\[[\w/+-]+\])?)?$`)
)

// ParseExpiry reads what ParseDuration does, or a date and time with an offset.
func ParseExpiry(text string) (Expiry, error) {
	if parts := pointInTime.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); parts != nil {
		at, err := timeFrom(parts[1], parts[2], parts[3], parts[4])
		return Expiry{At: at}, err
	}
	after, err := ParseDuration(text)
	if errors.Is(err, errDuration) {
		return Expiry{}, errExpiry
	}
	return Expiry{After: after}, err
}

func timeFrom(date, hourAndMinute, seconds, offset string) (time.Time, error) {
	switch offset {
	case "":
		return time.Time{}, errNoOffset
	case "Z", "UTC", "GMT":
		offset = "+00"
	}
	if seconds == "" {
		seconds = ":00"
	}
	offset = (strings.Replace(offset, ":", "", 1) + "00")[:len("+0000")]
	at, err := time.Parse("2006-01-02T15:04:05-0700", date+"T"+hourAndMinute+seconds+offset)
	// Year 1 would pass for no expiry, and year 10000 cannot be written.
	if err != nil || at.UTC().Year() < 2 || at.UTC().Year() > 9999 {
		return time.Time{}, errNoTime
	}
	return at.UTC().Truncate(time.Millisecond), nil
}

// IsZero reports whether none was given.
func (e Expiry) IsZero() bool { return e.After == 0 && e.At.IsZero() }

// From returns the point in time, for a call that is made now.
func (e Expiry) From(now time.Time) time.Time {
	if e.At.IsZero() {
		return now.Add(time.Duration(e.After))
	}
	return e.At
}

// MarshalText writes the duration, or the time in UTC.
func (e Expiry) MarshalText() ([]byte, error) {
	if e.At.IsZero() {
		return e.After.MarshalText()
	}
	return e.At.MarshalText()
}

// UnmarshalJSON reads a string or a number of seconds.
func (e *Expiry) UnmarshalJSON(data []byte) (err error) {
	*e, err = ParseExpiry(unquoted(data))
	return err
}
