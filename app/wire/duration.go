package wire

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time of a second or more. Zero means that none was given.
type Duration time.Duration

const day = 24 * time.Hour

var (
	errDuration = errors.New(`use a duration such as "90s", "30m", "48h", "7d" or "P7D", or a number of seconds`)

	durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*`)
	isoDuration  = regexp.MustCompile(`^p(?:([\d.]+)y)?(?:([\d.]+)m)?(?:([\d.]+)w)?(?:([\d.]+)d)?(?:t(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s)?)?$`)
)

// durationUnits are in the order of ISO 8601.
var durationUnits = []struct {
	names  string
	length time.Duration
}{
	{"y year years", 365 * day},
	{"mo month months", 30 * day},
	{"w week weeks", 7 * day},
	{"d day days", day},
	{"h hr hrs hour hours", time.Hour},
	{"m min mins minute minutes", time.Minute},
	{"s sec secs second seconds", time.Second},
}

// ParseDuration reads "90s", "1h30m", "2 days", "P7D" or a number of seconds.
func ParseDuration(text string) (Duration, error) {
	seconds, ok := durationSeconds(strings.ToLower(strings.TrimSpace(text)))
	switch {
	case !ok || math.IsNaN(seconds):
		return 0, errDuration
	case seconds < 1:
		return 0, errors.New("the shortest duration is 1s")
	case seconds > (100 * 365 * day).Seconds():
		return 0, errors.New("the longest duration is 100 years")
	}
	return Duration(math.Round(seconds*1000)) * Duration(time.Millisecond), nil
}

func durationSeconds(text string) (total float64, ok bool) {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return seconds, true
	}
	if counts := isoDuration.FindStringSubmatch(text); counts != nil {
		text = ""
		for i, count := range counts[1:] {
			if count != "" {
				text += count + strings.Fields(durationUnits[i].names)[0]
			}
		}
	}
	if text == "" {
		return 0, false
	}
	for text != "" {
		part := durationPart.FindStringSubmatch(text)
		if part == nil {
			return 0, false
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		unit := unitNamed(part[2])
		if unit == 0 {
			return 0, false
		}
		total += count * unit.Seconds()
		text = text[len(part[0]):]
	}
	return total, true
}

// unitNamed returns 0 for a word that names none.
func unitNamed(word string) time.Duration {
	for _, unit := range durationUnits {
		if strings.Contains(" "+unit.names+" ", " "+word+" ") {
			return unit.length
		}
	}
	return 0
}

// String writes the duration in the largest unit that divides it.
func (d Duration) String() string {
	for _, unit := range durationUnits[3:] {
		if time.Duration(d)%unit.length == 0 {
			return fmt.Sprintf("%d%s", time.Duration(d)/unit.length, unit.names[:1])
		}
	}
	return strconv.FormatFloat(time.Duration(d).Seconds(), 'f', -1, 64) + "s"
}

// MarshalText writes the duration as a string.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalJSON reads a string or a number of seconds. "" is no duration.
func (d *Duration) UnmarshalJSON(data []byte) (err error) {
	if string(data) == `""` {
		*d = 0
		return nil
	}
	*d, err = ParseDuration(unquoted(data))
	return err
}

// MinutesToWait rounds a wait up, so that whoever follows the advice is not refused again.
func MinutesToWait(wait time.Duration) int { return max(1, int((wait+59*time.Second)/time.Minute)) }
