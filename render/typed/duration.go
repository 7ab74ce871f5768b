package typed

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	isoDuration  = regexp.MustCompile(`^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$`)
	durationPart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{1,9})(?:[.,](\d{1,2}))?\s*(\pL+)[\s,]*(?:and\s+)?`)
	})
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

// ShowDuration writes PT1H30M as "1 h 30 min".
func ShowDuration(iso string) string {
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

// Duration reads "1 h 30 min", "1.5 hours", "1:30" and ISO 8601 itself. It returns the ISO spelling,
// or nil if the text is none.
func Duration(text string) []string {
	text = strings.ToLower(Plain(text))
	if strings.HasPrefix(text, "p") {
		return []string{strings.ToUpper(text)}
	}
	if text == "" {
		return nil
	}
	text = clockDuration.ReplaceAllString(text, "${1}h${2}min")
	counts := make([]int, len(durationUnits))
	for text != "" {
		found := durationPart().FindStringSubmatch(text)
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
	date, clock := writeUnits(counts[:firstTime], 0), writeUnits(counts[firstTime:], firstTime)
	switch {
	case clock != "":
		return "P" + date + "T" + clock
	case date != "":
		return "P" + date
	}
	return "PT0S"
}

// writeUnits writes the counts of the units from first on. RFC 3339 skips no unit between two others.
func writeUnits(counts []int, first int) string {
	var out strings.Builder
	for i, count := range counts {
		between := out.Len() > 0 && slices.Max(counts[i:]) > 0 && first+i != weeks
		if count > 0 || between {
			out.WriteString(strconv.Itoa(count) + durationUnits[first+i].letter)
		}
	}
	return out.String()
}
