package locale

import (
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zone files

	"sayso/assets"
)

// Date writes a day in full, such as "1 March 2027".
func (l *Locale) Date(t time.Time) string {
	id := "date.long"
	if l.american {
		id = "date.american"
	}
	return l.T(id, "Day", t.Day(), "Month", l.T("month."+strconv.Itoa(int(t.Month()))), "Year", t.Year())
}

// Day writes a date with its day of the week.
func (l *Locale) Day(t time.Time) string {
	return l.T("date.day", "Weekday", l.T("weekday."+strconv.Itoa(int(t.Weekday()))), "Date", l.Date(t))
}

// Clock writes a time of day.
func (l *Locale) Clock(t time.Time) string {
	if l.american {
		return t.Format("3:04 PM")
	}
	return t.Format("15:04")
}

// Slot writes a time of day that is offered. Where the clocks show it twice that day, it says which of the two it is.
func (l *Locale) Slot(t time.Time) string {
	switch first, second := repeats(t); {
	case first:
		return l.T("date.beforeChange", "Time", l.Clock(t))
	case second:
		return l.T("date.afterChange", "Time", l.Clock(t))
	}
	return l.Clock(t)
}

// Moment writes a date and time, and names the zone that t is in. A time that the clocks show twice also gets its offset.
func (l *Locale) Moment(t time.Time) string {
	zone := ZoneName(t.Location().String())
	if first, second := repeats(t); first || second {
		zone += ", UTC" + t.Format("-07:00")
	}
	return l.T("date.moment", "Date", l.Date(t), "Time", l.Clock(t), "Zone", zone)
}

// repeats reports whether t is in the first or the second run of the stretch that the clocks repeat when they go back.
func repeats(t time.Time) (first, second bool) {
	start, end := t.ZoneBounds()
	first = end.After(t) && end.Sub(t) <= offsetOf(t)-offsetOf(end)
	second = !start.IsZero() && t.Sub(start) < offsetOf(start.Add(-time.Second))-offsetOf(t)
	return first, second
}

func offsetOf(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// Zone returns the time zone with an IANA name.
func Zone(name string) (*time.Location, bool) {
	if name == "" || name == "Local" { // LoadLocation's names for UTC and the server's own zone
		return nil, false
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil
}

// Zone is the package's Zone, which reads a file, for the zones that every post names.
func (s *Set) Zone(name string) (*time.Location, bool) {
	zone, ok := s.zones.Get(name)
	if ok {
		return zone, true
	}
	name = strings.Clone(name) // or the cache would keep all of the post that it came in
	zone, ok = Zone(name)
	if ok {
		s.zones.Add(name, zone)
	}
	return zone, ok
}

// Zones returns the time zones that a person can pick.
func Zones() []Place {
	var zones []Place
	for name := range strings.FieldsSeq(assets.Zones) {
		zones = append(zones, Place{name, ZoneName(name)})
	}
	return zones
}

// ZoneName makes an IANA name readable.
func ZoneName(name string) string { return strings.ReplaceAll(name, "_", " ") }
