package sheet

import (
	"fmt"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

const mostFaults = 100

// Faults are all that is wrong with a sheet's rows.
type Faults struct {
	Listed []Fault
	// Unlisted counts those after the first hundred.
	Unlisted int
	// Ambiguous says that Options.WrittenIn might settle some of them.
	Ambiguous bool
}

// Fault is one at a place, such as "row 7, column B (Email)".
type Fault struct{ Place, Message string }

func (f *Faults) Error() string {
	var lines []string
	for _, fault := range f.Listed {
		lines = append(lines, fault.Place+": "+fault.Message)
	}
	return strings.Join(lines, "\n")
}

func (f *Faults) any() bool { return len(f.Listed) > 0 }

func (f *Faults) add(place, message string) {
	if len(f.Listed) == mostFaults {
		f.Unlisted++
		return
	}
	f.Listed = append(f.Listed, Fault{place, message})
}

func (f *Faults) addValue(place, value, message string) {
	f.add(place, fmt.Sprintf("%q: %s", shortened(value), message))
}

func shortened(text string) string {
	const longest = 80
	short := fmt.Sprintf("%.*s", longest, text)
	if len(short) < len(text) {
		return short + "…"
	}
	return short
}

func rowPlace(number int) string { return "row " + strconv.Itoa(number) }

func cellPlace(rowNumber int, c *column) string { return rowPlace(rowNumber) + ", " + c.String() }

// Place says where in the sheet a part of one of its people came from. pointer leads into their entry, such as /email or /prefill/size.
func (l *List) Place(person int, pointer string) string {
	var c *column
	switch pointer {
	case "/email":
		c = l.columns.holding(emailPart)
	case "/name":
		c = l.columns.holding(fullNamePart, namePart, givenNamePart, familyNamePart)
	case "/locale":
		c = l.columns.holding(localePart)
	case "/timeZone":
		c = l.columns.holding(timeZonePart)
	default:
		c = l.columns.find(func(c *column) bool { return c.field != nil && jsontree.Within(pointer, "/prefill"+c.field.pointer) })
	}
	if c == nil {
		return rowPlace(l.rows[person])
	}
	return cellPlace(l.rows[person], c)
}
