package form

import (
	"slices"
	"time"

	"sayso/render/schema"
	"sayso/render/typed"
)

var timeLimitMessages = map[string]string{
	"formatMinimum": "error.when.min", "formatExclusiveMinimum": "error.when.above",
	"formatMaximum": "error.when.max", "formatExclusiveMaximum": "error.when.below",
}

func (fl *field) timeLimits() []schema.TimeLimit {
	var limits []schema.TimeLimit
	for _, part := range fl.parts {
		limits = append(limits, part.TimeLimits...)
	}
	return limits
}

// takesSpelling reports whether a text is spelt as the field wants. Limits on a time have no say
// in that: 17:30 in Berlin would get past a limit of 17:00 as 16:30:00Z.
func (fl *field) takesSpelling(text string) bool {
	if fl.timeLimits() == nil {
		return fl.takesText(text)
	}
	return !slices.ContainsFunc(fl.parts, func(part *schema.Schema) bool { return !part.Spells(text) })
}

// timeLimitMessage names the limit that a time is past, in the person's zone.
func (b *binder) timeLimitMessage(s *schema.Schema, keyword string) string {
	limit := s.TimeLimits[slices.IndexFunc(s.TimeLimits, func(l schema.TimeLimit) bool { return l.Keyword == keyword })]
	if !limit.HasClock {
		return b.Locale.T(timeLimitMessages[keyword], "Limit", b.Locale.Date(limit.Time))
	}
	day, clock, zone := limit.Time, limit.Time, b.Zone
	if !limit.HasDay {
		day = b.today()
	}
	if limit.HasOffset {
		zone = limit.Time.Location()
	}
	at := time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, zone).In(b.Zone)
	if !limit.HasDay {
		return b.Locale.T(timeLimitMessages[keyword], "Limit", b.Locale.Clock(at))
	}
	return b.Locale.T(timeLimitMessages[keyword], "Limit", b.Locale.Moment(at))
}

// likelyYears are the usual ones, and those that the schema's limits on the date ask for.
func (fl *field) likelyYears() typed.Years {
	earliest, latest := -1, -1
	for _, limit := range fl.timeLimits() {
		switch {
		case !limit.HasDay:
		case limit.IsLower():
			earliest = max(earliest, limit.Time.Year())
		default:
			latest = max(latest, limit.Time.Year())
		}
	}
	years := typed.LikelyYears()
	switch {
	case earliest >= 0:
		years.First = min(years.First, earliest)
	case latest >= 0 && latest < years.First:
		years.First = 0
	}
	switch {
	case latest >= 0:
		years.Last = max(years.Last, latest)
	case earliest > years.Last:
		years.Last = typed.LastYear
	}
	return years
}
