package typed

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
)

// DateOrder says how a date such as 3/4/2027 is meant.
type DateOrder uint8

// The orders.
const (
	UnknownOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// Why a cell holds no date.
var (
	ErrNotDate   = errors.New("not a date")
	ErrDateOrder = errors.New("either number could be the month")
	ErrShortYear = errors.New("the year has no century")
)

var (
	shortYear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?[-/. ]+(\d\d?|\pL+)[-/. ]+\d\d$`) })
	// dateAndClock is a date, then a time of day with whatever follows it.
	dateAndClock = regexp.MustCompile(`^(.+?)(?:,? +|T)(\d\d?:\d\d.*)$`)
)

// OrderOf is unknown for English without a country, and where people mix the orders or put the year first.
func OrderOf(tag language.Tag) DateOrder {
	base, _ := tag.Base()
	region, confidence := tag.Region()
	if base.String() == "en" && confidence != language.Exact {
		return UnknownOrder
	}
	switch region.String() {
	case "US", "PH":
		return MonthFirst
	case "CA", "ZA", "CN", "JP", "KR", "TW", "HU":
		return UnknownOrder
	}
	return DayFirst
}

// CellDate is Date, and also reads the ways in which a spreadsheet shows one.
func CellDate(text string, order DateOrder) (time.Time, error) {
	text = strings.Join(strings.Fields(Plain(text)), " ")
	if shortYear().MatchString(text) {
		return time.Time{}, ErrShortYear
	}
	if order == MonthFirst {
		text = strings.ReplaceAll(text, ".", "/") // Date takes points to mean that the day is first
	}
	if day, ok := Date(text); ok {
		return day, nil
	}
	named, ok := parseAny(text, time.UTC, "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Monday, January 2, 2006")
	if ok {
		return named, nil
	}
	dayFirst, isDayFirst := parseAny(text, time.UTC, "2/1/2006", "2-1-2006")
	monthFirst, isMonthFirst := parseAny(text, time.UTC, "1/2/2006", "1-2-2006")
	switch {
	case order == UnknownOrder && isDayFirst && isMonthFirst && !dayFirst.Equal(monthFirst):
		return time.Time{}, ErrDateOrder
	case isDayFirst && order != MonthFirst:
		return dayFirst, nil
	case isMonthFirst && order != DayFirst:
		return monthFirst, nil
	}
	return time.Time{}, ErrNotDate
}

// CutClock splits a date from the time of day after it, which is empty if there is none.
func CutClock(text string) (date, clock string) {
	parts := dateAndClock.FindStringSubmatch(strings.Join(strings.Fields(Plain(text)), " "))
	if parts == nil {
		return text, ""
	}
	return parts[1], parts[2]
}

// In24Hours rewrites a time of day that has AM or PM. Any other text stays as it is.
func In24Hours(clock string) string {
	t, ok := parseAny(strings.ToUpper(strings.Join(strings.Fields(Plain(clock)), "")), time.UTC, "3:04PM", "3:04:05PM")
	if !ok {
		return clock
	}
	return t.Format(time.TimeOnly)
}
