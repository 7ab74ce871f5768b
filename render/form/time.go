package form

import (
	"slices"
	"strings"
	"time"

	"sayso/render/jsontree"

	"golang.org/x/text/width"
)

// What browsers' controls hold: no zone, and seconds only if there are some.
const (
	clockLayout  = "15:04"
	momentLayout = "2006-01-02T15:04"
	seconds      = ":05"
)

func parseAny(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// parseMoment reads a date and time, which is in the person's zone unless it has an offset.
func (b *binder) parseMoment(text string) (time.Time, bool) {
	return parseAny(strings.ToUpper(strings.Replace(text, " ", "T", 1)), b.Zone,
		momentLayout, momentLayout+seconds, time.RFC3339, momentLayout+"Z07:00")
}

// today puts a time of day on today's date, whose offset it takes.
func (b *binder) today(clock string) string {
	if len(clock) > 1 && clock[1] == ':' {
		clock = "0" + clock
	}
	return b.Now.In(b.Zone).Format("2006-01-02T") + clock
}

func (b *binder) showTime(s syntax, text string) (string, bool) {
	layout := momentLayout
	switch s {
	case dateText:
		if _, ok := parseAny(text, time.UTC, time.DateOnly); !ok {
			return "", false
		}
		return text, true
	case timeText:
		text, layout = b.today(text), clockLayout
	default:
	}
	t, ok := b.parseMoment(text)
	if !ok {
		return "", false
	}
	if t.Second() != 0 {
		layout += seconds
	}
	return t.In(b.Zone).Format(layout), true
}

// readTime returns the spellings of a date or time, or the id of a message.
func (b *binder) readTime(s syntax, text string) ([]string, string) {
	switch text = width.Fold.String(text); s {
	case dateText:
		return readDate(text)
	case timeText:
		return b.readClock(text)
	default:
		return b.readMoment(text)
	}
}

// readDate leaves a date a date: as an instant it would move by a day for some people.
func readDate(text string) ([]string, string) {
	t, ok := parseAny(text, time.UTC, "2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2006年1月2日")
	if !ok {
		return nil, "error.date"
	}
	return []string{t.Format(time.DateOnly)}, ""
}

func (b *binder) readClock(text string) ([]string, string) {
	t, ok := b.parseMoment(b.today(text))
	if !ok {
		return nil, "error.time"
	}
	// In UTC no hour is missing on the day that the clocks go forward.
	wall, ok := parseAny(b.today(text), time.UTC, momentLayout, momentLayout+seconds)
	if !ok { // it has an offset of its own
		wall = t
	}
	clock := wall.Format(time.TimeOnly)
	spellings := []string{clock, clock + t.Format("Z07:00"), t.UTC().Format("15:04:05Z")}
	if wall.Second() == 0 {
		spellings = slices.Insert(spellings, 0, wall.Format(clockLayout))
	}
	return spellings, ""
}

func (b *binder) readMoment(text string) ([]string, string) {
	t, ok := b.parseMoment(text)
	if !ok {
		return nil, "error.datetime"
	}
	if len(text) >= len(momentLayout) && t.Format(clockLayout) != text[len("2006-01-02T"):len(momentLayout)] {
		return nil, "error.datetime.skipped"
	}
	if _, offset := t.Zone(); offset%60 != 0 { // before standard time; RFC 3339 has no room for the seconds
		t = t.UTC()
	}
	return []string{t.Format(time.RFC3339Nano), t.UTC().Format(time.RFC3339Nano), t.UTC().Format("2006-01-02T15:04:05.000Z")}, ""
}

func asDay(v *jsontree.Value) (time.Time, bool) {
	if len(v.Text) != len(time.DateOnly) {
		return time.Time{}, false
	}
	return parseAny(v.Text, time.UTC, time.DateOnly)
}

func asMoment(v *jsontree.Value) (time.Time, bool) {
	if len(v.Text) < len("2006-01-02T15:04Z") || v.Text[10] != 'T' {
		return time.Time{}, false
	}
	return parseAny(v.Text, time.UTC, time.RFC3339, momentLayout+"Z07:00")
}
