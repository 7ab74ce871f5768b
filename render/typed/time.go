package typed

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// What browsers' controls hold: no zone, and seconds only if there are some.
const (
	clockLayout  = "15:04"
	momentLayout = "2006-01-02T15:04"
	seconds      = ":05"
)

// Why a text is no date and time.
var (
	ErrNotMoment = errors.New("not a date and time")
	ErrSkipped   = errors.New("the clocks skip this time")
)

func parseAny(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// Date reads a day, and returns its start in UTC. In the person's zone it would move by a day for some readers.
func Date(text string) (time.Time, bool) {
	return parseAny(Plain(text), time.UTC, "2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2006年1月2日")
}

// Years is a range of years, with both its ends.
type Years struct{ First, Last int }

// LikelyYears are those that are taken without a question. A date control makes the year 27 of "27".
func LikelyYears() Years { return Years{1000, 2199} }

// LastYear is the last that a date can have. People enter it for "no end".
const LastYear = 9999

// Has reports whether a year is in the range, or is LastYear.
func (y Years) Has(year int) bool { return year >= y.First && year <= y.Last || year == LastYear }

func plainMoment(text string) string {
	return strings.ToUpper(strings.Replace(Plain(text), " ", "T", 1))
}

// wallClock reads a date and time that has no offset. It is read as UTC, in which no hour is missing.
func wallClock(text string) (time.Time, bool) {
	return parseAny(text, time.UTC, momentLayout, momentLayout+seconds)
}

// instant reads a date and time that has an offset.
func instant(text string) (time.Time, bool) {
	return parseAny(text, time.UTC, time.RFC3339, momentLayout+"Z07:00")
}

// inZone takes the first of a time that the clocks show twice, as calendars do. time.Date takes the second east of Greenwich.
func inZone(wall time.Time, zone *time.Location) time.Time {
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	_, offsetBefore := t.Add(-24 * time.Hour).Zone()
	first := wall.Add(-time.Duration(offsetBefore) * time.Second).In(zone)
	if first.Format(momentLayout) == wall.Format(momentLayout) && first.Before(t) {
		return first
	}
	return t
}

// Moment reads a date and time, which is in zone unless it has an offset.
func Moment(text string, zone *time.Location) (time.Time, error) {
	text = plainMoment(text)
	if t, ok := instant(text); ok {
		return t, nil
	}
	wall, ok := wallClock(text)
	if !ok {
		return time.Time{}, ErrNotMoment
	}
	t := inZone(wall, zone)
	if t.Format(momentLayout) != wall.Format(momentLayout) {
		return time.Time{}, ErrSkipped
	}
	return t, nil
}

// MomentSpellings returns the ways in which RFC 3339 writes a moment: with its offset, and in UTC.
func MomentSpellings(t time.Time) []string {
	if _, offset := t.Zone(); offset%60 != 0 { // before standard time; RFC 3339 has no room for the seconds
		t = t.UTC()
	}
	return []string{t.Format(time.RFC3339Nano), t.UTC().Format(time.RFC3339Nano), t.UTC().Format("2006-01-02T15:04:05.000Z")}
}

// onDay puts a time of day on a date.
func onDay(clock string, day time.Time) string {
	clock = strings.ToUpper(Plain(clock))
	if len(clock) > 1 && clock[1] == ':' {
		clock = "0" + clock
	}
	return day.Format("2006-01-02T") + clock
}

// Clock returns the spellings of a time of day, or nil if the text is none.
// Unless it has an offset, it takes the one in force at that time today, in today's zone.
func Clock(text string, today time.Time) []string {
	text = onDay(text, today)
	t, hasOffset := instant(text)
	wall := t
	if !hasOffset {
		var ok bool
		wall, ok = wallClock(text)
		if !ok {
			return nil
		}
		t = inZone(wall, today.Location())
	}
	clock := wall.Format("15:04:05.999999999")
	spellings := []string{clock, clock + t.Format("Z07:00"), t.UTC().Format("15:04:05.999999999Z")}
	if wall.Second() == 0 {
		spellings = slices.Insert(spellings, 0, wall.Format(clockLayout))
	}
	return spellings
}

// ShowMoment returns what a browser's control in zone holds for a date and time. One without an offset stays as it is.
func ShowMoment(text string, zone *time.Location) (string, bool) {
	return show(plainMoment(text), zone, momentLayout)
}

// ShowClock is ShowMoment for a time of day, in today's zone.
func ShowClock(text string, today time.Time) (string, bool) {
	return show(onDay(text, today), today.Location(), clockLayout)
}

func show(text string, zone *time.Location, layout string) (string, bool) {
	t, ok := instant(text)
	if ok {
		t = t.In(zone)
	} else {
		t, ok = wallClock(text)
	}
	if !ok {
		return "", false
	}
	if t.Second() != 0 {
		layout += seconds
	}
	return t.Format(layout), true
}

// InUTC returns a time, or a date and time, that has no offset as RFC 3339 writes it in UTC. Other texts stay as they are.
func InUTC(text string) string {
	if t, ok := wallClock(plainMoment(text)); ok {
		return t.Format(time.RFC3339Nano)
	}
	if t, ok := wallClock(onDay(text, time.Time{})); ok {
		return t.Format("15:04:05.999999999Z")
	}
	return text
}

// Instant reads an RFC 3339 date and time, whose seconds may be left out.
func Instant(text string) (time.Time, bool) {
	if len(text) < len("2006-01-02T15:04Z") || text[len(time.DateOnly)] != 'T' { // most texts end here, and cheaply
		return time.Time{}, false
	}
	return instant(text)
}
