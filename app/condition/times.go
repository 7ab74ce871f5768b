package condition

import (
	"fmt"
	"strings"
	"time"
)

// timeFormat is a way to write points in time. Only texts of the same one can be ordered.
type timeFormat struct {
	name    string
	layouts []string
}

var timeFormats = []timeFormat{
	{`a date such as "2027-01-31"`, []string{
		"2006-01", time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", time.RFC3339,
		"2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05 Z07:00", "2006-01-02T15:04:05 Z0700",
	}},
	{`a time such as "09:30"`, []string{"15:04", time.TimeOnly}},
}

// read puts a text that names no zone in the given one.
func (f timeFormat) read(written string, zone *time.Location) (point time.Time, fits bool) {
	written = strings.Replace(strings.ToUpper(written), " ", "T", 1)
	for _, layout := range f.layouts {
		parsed, err := time.ParseInLocation(layout, written, zone)
		if err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

func (f timeFormat) fits(written string) bool {
	_, fits := f.read(written, time.UTC)
	return fits
}

// periodLayouts are those in which a quoted text stands for more than a point in time.
var periodLayouts = []string{"2006-01", time.DateOnly}

// orderAgainst returns the function that orders two texts, of which one is quoted. A quoted month or day is equal
// to every time within it, so that args.at <= "2027-01-31" holds until that day ends.
func (f timeFormat) orderAgainst(quoted string) func(a, b any) (int, error) {
	order := time.Time.Compare
	for _, layout := range periodLayouts {
		if _, err := time.Parse(layout, quoted); err == nil {
			order = func(a, b time.Time) int { return strings.Compare(a.Format(layout), b.Format(layout)) }
		}
	}
	return func(a, b any) (int, error) {
		first, second, err := f.readBoth(a.(string), b.(string))
		return order(first, second), err
	}
}

// readBoth reads two texts. If one names no zone, it takes the other's zone.
func (f timeFormat) readBoth(a, b string) (first, second time.Time, err error) {
	first, firstFits := f.read(a, time.UTC)
	second, secondFits := f.read(b, first.Location())
	if !firstFits || !secondFits {
		return first, second, fmt.Errorf("another text stands where %s is needed", f.name)
	}
	first, _ = f.read(a, second.Location()) // again, now that the other's zone is known
	return first, second, nil
}
