package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sayso/render"
)

// number groups the digits of a count.
func number(n int) string { return humanize.Comma(int64(n)) }

func (c Count) String() string {
	if c.More {
		return number(c.N) + "+"
	}
	return number(c.N)
}

func several(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

func decimal(n float64) string { return strconv.FormatFloat(math.Round(n*100)/100, 'f', -1, 64) }

// capital is for Sayso's own words, which are ASCII.
func capital(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

func size(bytes int64) string {
	switch {
	case bytes >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1e3:
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%d B", bytes)
}

func exact(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 MST") }

func relative(t, now time.Time) string {
	var words string
	switch gap := t.Sub(now).Abs(); {
	case gap < time.Minute && t.After(now):
		return "in a moment"
	case gap < time.Minute:
		return "just now"
	case gap < time.Hour:
		words = several(int(gap.Minutes()), "minute", "minutes")
	case gap < 48*time.Hour:
		words = several(int(math.Round(gap.Hours())), "hour", "hours")
	default:
		words = several(int(math.Round(gap.Hours()/24)), "day", "days")
	}
	if t.After(now) {
		return "in " + words
	}
	return words + " ago"
}

// excerpt keeps a table small. The whole text is on its response's page.
func excerpt(text string) string {
	if short := fmt.Sprintf("%.140s", text); short != text {
		return short + "…"
	}
	return text
}

func (p Person) title() string { return cmp.Or(p.Name, p.Email, "Unnamed person") }

func (r Response) title() string { return cmp.Or(r.Name, r.Email, "Response "+number(r.Number)) }

func (s Step) words() string {
	who, people := render.Isolate(cmp.Or(s.Who, "Someone")), several(s.Count, "person", "people")
	switch s.What {
	case "created":
		return "Created with the key " + who
	case "invitation":
		return "Invitation sent to " + people
	case "reminder", "scheduled reminder":
		return capital(s.What) + " sent to " + people
	case "answered", "approved", "declined":
		return who + " " + s.What
	case "changes requested":
		return who + " requested changes"
	case "stage":
		return "Stage " + number(s.Count) + " began"
	case "stand-in":
		return who + " was asked as a stand-in"
	case "delegated":
		return who + " passed their seat to " + render.Isolate(cmp.Or(s.Whom, "someone"))
	case "undelivered":
		return "The invitation to " + who + " failed, so the seat went back"
	case "reassigned":
		return "The seat of " + who + " went to " + render.Isolate(cmp.Or(s.Whom, "someone"))
	case "first response":
		return capital(s.What)
	case "latest response":
		return "Latest of " + number(s.Count) + " responses"
	case "earlier responses":
		return several(s.Count, "earlier response", "earlier responses")
	case "reported":
		return "Reported as abuse (" + s.Who + ")"
	case "complete", "expired", "closed":
		return capital(s.What)
	}
	did := map[string]string{
		"requests remind": "asked for a reminder", "requests extend": "extended it", "requests update": "changed it", "requests close": "closed it",
		"requests export": "exported the answers", "requests receipt": "downloaded the receipt", "requests download": "downloaded a file",
		"requests reassign": "reassigned a seat", "deliveries retry": "retried its deliveries", "gates ask": "made the call, and the gate held it", "gates release": "used the approval",
		"answers read": "read the answers", "reports erase": "erased what its reports kept",
	}
	return who + " " + cmp.Or(did[s.What], "ran "+s.What)
}

// seatWords says in which stage an approver is, and in whose place.
func seatWords(stage int, standIn, onBehalfOf string) string {
	var words []string
	if stage > 0 {
		words = append(words, "stage "+number(stage))
	}
	if standIn != "" {
		words = append(words, standIn)
	}
	if onBehalfOf != "" {
		words = append(words, "on behalf of "+render.Isolate(onBehalfOf))
	}
	return capital(strings.Join(words, ", "))
}

func (s Silent) seat() string {
	if s.StandInAfter == "" {
		return seatWords(s.Stage, "", s.OnBehalfOf)
	}
	return seatWords(s.Stage, "stand-in after "+s.StandInAfter, s.OnBehalfOf)
}

func (r Response) seat() string {
	if !r.StandIn {
		return seatWords(r.Stage, "", r.OnBehalfOf)
	}
	return seatWords(r.Stage, "stand-in", r.OnBehalfOf)
}

// needs words how many must approve, stage by stage.
func (p RequestPage) needs() string {
	var stages []string
	for _, needed := range p.Needs {
		stages = append(stages, several(needed, "approval", "approvals"))
	}
	return strings.Join(stages, ", then ")
}

func (a Attempt) words() string {
	if a.Error == "" && a.Status != 0 {
		return fmt.Sprintf("Delivered (%d)", a.Status)
	}
	return cmp.Or(a.Error, "Delivered")
}

// options are a filter's.
func options(values ...string) []Option {
	list := []Option{{"", "Any"}}
	for _, value := range values {
		list = append(list, Option{value, capital(value)})
	}
	return list
}
