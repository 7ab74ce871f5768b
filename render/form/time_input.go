package form

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"sayso/render/jsontree"
	"sayso/render/schema"
	"sayso/render/typed"
)

func (b *binder) today() time.Time { return b.Now.In(b.Zone) }

// showTime returns what a browser's control holds for a date or a time.
func (b *binder) showTime(s syntax, text string) (string, bool) {
	switch s {
	case timeText:
		return typed.ShowClock(text, b.today())
	case dateTimeText:
		return typed.ShowMoment(text, b.Zone)
	default:
		if day, ok := asDay(text); !ok || b.Verbatim && day.Year() == 0 { // which a browser blanks
			return "", false
		}
		return text, true
	}
}

func asDay(text string) (time.Time, bool) {
	if len(text) != len(time.DateOnly) {
		return time.Time{}, false
	}
	day, err := time.Parse(time.DateOnly, text)
	return day, err == nil
}

func dateSpellings(text string) []string {
	day, ok := typed.Date(text)
	if !ok {
		return nil
	}
	return []string{day.Format(time.DateOnly)}
}

// momentSpellings returns those of a date and time in the person's zone, or a message.
func (b *binder) momentSpellings(text string) ([]string, string) {
	moment, err := typed.Moment(text, b.Zone)
	switch {
	case errors.Is(err, typed.ErrSkipped):
		return nil, b.Locale.T("error.datetime.skipped")
	case err != nil:
		return nil, b.Locale.T("error.datetime")
	}
	return typed.MomentSpellings(moment), ""
}

// needsZone reports whether a prefill or default is a time that the field takes only once it has been
// read as if the person had typed it, such as 09:00:00 with no offset.
func (b *binder) needsZone(fl *field, start *jsontree.Value) bool {
	isTime := fl.syntax == timeText || fl.syntax == dateTimeText
	return isTime && !b.exact && !fl.takesSpelling(start.Text)
}

// acceptsDefault reports whether a default is valid, or would be if its times had offsets. Those of
// a readOnly field get none, as its value does not depend on who answers.
func (fl *field) acceptsDefault(v *jsontree.Value) bool {
	return schema.Accepts(fl.schemas, v) || !fl.readOnly && fl.options == nil && schema.Accepts(fl.schemas, withOffsets(v))
}

// withOffsets returns a value in which each time that has no offset is in UTC.
func withOffsets(v *jsontree.Value) *jsontree.Value {
	switch v.Kind {
	case jsontree.String:
		return jsontree.NewString(typed.InUTC(v.Text))
	case jsontree.Array:
		list := &jsontree.Value{Kind: jsontree.Array}
		for _, item := range v.Items {
			list.Items = append(list.Items, withOffsets(item))
		}
		return list
	case jsontree.Object:
		object := &jsontree.Value{Kind: jsontree.Object}
		for _, m := range v.Members() {
			object.Set(m.Key, withOffsets(m.Value))
		}
		return object
	default:
		return v
	}
}

// askAboutYear holds back a date whose year is likely a slip. The person can vouch for it,
// unless it has two digits: whoever typed 27 would vouch for that, and mean 2027.
func (b *binder) askAboutYear(n *Node) {
	const lastOfTwoDigits = 99
	year := yearOf(n.value)
	if n.field.likelyYears().Has(year) {
		return
	}
	written := fmt.Sprintf("%04d", year)
	if year > lastOfTwoDigits {
		name := n.Name + "--year"
		n.Confirm = &Confirmation{
			Name: name, Value: written, Label: b.Locale.T("form.yearIsRight", "Year", written), Ticked: b.post.Get(name) == written,
		}
	}
	if n.Confirm == nil || !n.Confirm.Ticked {
		n.problem = b.Locale.T("error.year", "Year", written, "Example", b.today().Year())
	}
}

// yearOf returns the year of a date or a date and time, or -1.
func yearOf(v *jsontree.Value) int {
	text := v.Str()
	if len(text) < len(time.DateOnly) {
		return -1
	}
	year, err := strconv.Atoi(text[:len("2006")])
	if err != nil {
		return -1
	}
	return year
}
