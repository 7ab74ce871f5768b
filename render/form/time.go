package form

import (
	"regexp"
	"strconv"
	"strings"
	"time"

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
	text = width.Fold.String(text)
	if s == dateText { // it stays a date: as an instant it would move by a day for some people
		if t, ok := parseAny(text, time.UTC, "2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2006年1月2日"); ok {
			return []string{t.Format(time.DateOnly)}, ""
		}
		return nil, "error.date"
	}
	if s == timeText {
		// UTC, so that no hour is missing on the day that the clocks go forward.
		wall, ok := parseAny(b.today(text), time.UTC, momentLayout, momentLayout+seconds)
		t, zoned := b.parseMoment(b.today(text))
		if !zoned {
			return nil, "error.time"
		}
		if !ok {
			wall = t
		}
		clock := wall.Format(time.TimeOnly)
		return []string{wall.Format(clockLayout), clock, clock + t.Format("Z07:00"), t.UTC().Format("15:04:05Z")}[min(wall.Second(), 1):], ""
	}
	t, ok := b.parseMoment(text)
	if !ok {
		return nil, "error.datetime"
	}
	if len(text) >= len(momentLayout) && t.Format(clockLayout) != text[len("2006-01-02T"):len(momentLayout)] {
		return nil, "error.datetime.skipped"
	}
	return []string{t.Format(time.RFC3339Nano), t.UTC().Format(time.RFC3339Nano), t.UTC().Format("2006-01-02T15:04:05.000Z")}, ""
}

var (
	isoDuration   = regexp.MustCompile(`^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$`)
	durationPart  = regexp.MustCompile(`^(\d{1,9})(?:[.,](\d{1,2}))?\s*(\pL+)[\s,]*(?:and\s+)?`)
	clockDuration = regexp.MustCompile(`^(\d+):([0-5]\d)$`)
)

// durationUnits are in the order of ISO 8601. The first name is the one shown.
var durationUnits = []struct {
	letter string
	names  string
	next   int // how many of the next unit make one, where that is fixed
}{
	{"Y", "y yr yrs year years a", 12},
	{"M", "mo month months", 0},
	{"W", "w wk wks week weeks", 7},
	{"D", "d day days", 24},
	{"H", "h hr hrs hour hours", 60},
	{"M", "min m mins minute minutes", 60},
	{"S", "s sec secs second seconds", 0},
}

const (
	weeks     = 2
	firstTime = 4 // the first unit after the T
)

// showDuration writes PT1H30M as "1 h 30 min".
func showDuration(iso string) string {
	var parts []string
	for i, count := range isoDuration.FindStringSubmatch(iso) {
		if i > 0 && count != "" {
			parts = append(parts, count, strings.Fields(durationUnits[i-1].names)[0])
		}
	}
	if parts == nil {
		return iso
	}
	return strings.Join(parts, " ")
}

// readDuration takes "1 h 30 min", "1.5 hours", "1:30" and ISO 8601 itself.
func readDuration(text string) []string {
	text = strings.ToLower(width.Fold.String(text))
	if strings.HasPrefix(text, "p") {
		return []string{strings.ToUpper(text)}
	}
	text = clockDuration.ReplaceAllString(text, "${1}h${2}min")
	counts := make([]int, len(durationUnits))
	for text != "" {
		found := durationPart.FindStringSubmatch(text)
		if found == nil || !addDuration(counts, found[1], found[2], found[3]) {
			return nil
		}
		text = text[len(found[0]):]
	}
	iso := writeDuration(counts)
	if strings.Contains(iso, "W") && strings.ContainsAny(iso, "YMDT") { // weeks must stand alone
		counts[weeks], counts[weeks+1] = 0, counts[weeks+1]+7*counts[weeks]
		iso = writeDuration(counts)
	}
	return []string{iso}
}

func addDuration(counts []int, whole, fraction, name string) bool {
	for i, unit := range durationUnits {
		if !strings.Contains(" "+unit.names+" ", " "+name+" ") {
			continue
		}
		count, _ := strconv.Atoi(whole)
		hundredths, _ := strconv.Atoi((fraction + "00")[:2])
		counts[i] += count
		if hundredths == 0 {
			return true
		}
		if unit.next == 0 || hundredths*unit.next%100 != 0 {
			return false
		}
		counts[i+1] += hundredths * unit.next / 100
		return true
	}
	return false
}

func writeDuration(counts []int) string {
	iso := []byte("P")
	for i, count := range counts {
		if i == firstTime {
			iso = append(iso, 'T')
		}
		if count > 0 {
			iso = append(strconv.AppendInt(iso, int64(count), 10), durationUnits[i].letter...)
		}
	}
	if string(iso) == "PT" {
		return "PT0S"
	}
	return strings.TrimSuffix(string(iso), "T")
}
