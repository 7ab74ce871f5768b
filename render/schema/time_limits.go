package schema

import (
	"slices"
	"strings"
	"time"

	"sayso/render/jsontree"
)

// timeLimitKeywords are those of ajv-formats, each with the results of a comparison that meet it.
var timeLimitKeywords = map[string][]int{
	"formatMinimum": {0, 1}, "formatExclusiveMinimum": {1}, "formatMaximum": {-1, 0}, "formatExclusiveMaximum": {-1},
}

// TimeLimit bounds a date, a time of day, or a date and time.
type TimeLimit struct {
	Keyword string
	WrittenTime
}

// WrittenTime is a time, with which of its parts its text gave.
type WrittenTime struct {
	Time                        time.Time
	HasDay, HasClock, HasOffset bool
}

var timeLayouts = []string{
	time.DateOnly, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04",
	"15:04:05Z07:00", "15:04Z07:00", time.TimeOnly, "15:04",
}

func readTime(text string) (WrittenTime, bool) {
	text = strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for _, layout := range timeLayouts {
		t, err := time.ParseInLocation(layout, text, time.UTC)
		if err == nil {
			has := func(part string) bool { return strings.Contains(layout, part) }
			return WrittenTime{Time: t, HasDay: has("2006"), HasClock: has("15"), HasOffset: has("Z")}, true
		}
	}
	return WrittenTime{}, false
}

// allows compares the parts that both have. So a day bounds all the times on it,
// and a limit without an offset goes by the clock of whoever answers.
func (l TimeLimit) allows(text string) bool {
	value, ok := readTime(text)
	if !ok {
		return false
	}
	if l.HasOffset && value.HasOffset {
		value.Time = value.Time.In(l.Time.Location())
	}
	var shared string
	if l.HasDay && value.HasDay {
		shared = time.DateOnly
	}
	if l.HasClock && value.HasClock {
		shared += "T15:04:05.000000000"
	}
	order := strings.Compare(value.Time.Format(shared), l.Time.Format(shared))
	if l.HasDay && value.Time.Year() > 9999 { // an offset moved it there, and five digits sort too low
		order = 1
	}
	return shared != "" && slices.Contains(timeLimitKeywords[l.Keyword], order)
}

func (n *normaliser) timeLimit(s *subschema, v *jsontree.Value) *jsontree.Value {
	limit, ok := readTime(v.Str())
	switch format := s.given.Get("format").Str(); {
	case !ok:
		n.fault(v, `Write a fixed date or time, such as "2027-03-01", "09:00:00" or "2027-03-01T09:00:00Z".`)
	case format == "date" && !limit.HasDay, format == "time" && !limit.HasClock:
		n.fault(v, "This cannot be compared with a %s. Write the limit in that format.", format)
	default:
		return v
	}
	return nil
}

func timeLimitsOf(normal *jsontree.Value) []TimeLimit {
	var limits []TimeLimit
	for _, m := range normal.Members() {
		if timeLimitKeywords[m.Key] != nil {
			written, _ := readTime(m.Value.Text) // the normaliser has read it
			limits = append(limits, TimeLimit{Keyword: m.Key, WrittenTime: written})
		}
	}
	return limits
}

// IsLower reports whether the limit is a minimum.
func (l TimeLimit) IsLower() bool { return strings.HasSuffix(l.Keyword, "Minimum") }
