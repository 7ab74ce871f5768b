// Package sheet reads a list of people from a spreadsheet that was saved as text.
//
// The file becomes text (text.go) and rows (rows.go). The row that names the most columns is the
// header (header.go), which says what each column holds (columns.go). Each row below it is a person (person.go).
package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/text/language"

	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/locale"
	"sayso/render/typed"
)

// Options are what a sheet is read with.
type Options struct {
	// Form has the fields that columns may prefill. It may be nil.
	Form *form.Form
	// WrittenIn says how the sheet writes numbers and dates. Without it, those that could mean two things are refused.
	WrittenIn language.Tag
	// MostPeople is the limit, past which reading stops.
	MostPeople int
	Now        time.Time
}

// List is the people of a sheet, in its order.
type List struct {
	People []wire.Recipient
	// Unused are the columns that hold something and match nothing.
	Unused []string

	rows    []int // of each person
	columns columns
}

// Read returns a sheet's people. If any row is faulty there are none, and the error is a *Faults.
func Read(source io.Reader, options Options) (*List, error) {
	text, err := readText(source)
	if err != nil {
		return nil, err
	}
	r := newReader(options)
	t, err := findTable(text, r.fields)
	if err != nil {
		return nil, err
	}
	r.list.columns = matchColumns(t.header, r.fields, &r.faults)
	if r.faults.any() {
		return nil, &r.faults
	}
	if f := r.fields.asking(fullNamePart, namePart); f != nil && r.list.columns.filling(f) == nil {
		r.nameField = f
	}
	if err := r.readRows(t); err != nil {
		return nil, err
	}
	return r.finish()
}

// reader is the reading of one sheet.
type reader struct {
	Options
	list   List
	faults Faults

	fields    fields
	nameField *field // asks for the name, and no column fills it in
	cells     *form.CellReader
	places    places
	firstRows map[string]int // by address
}

func newReader(options Options) *reader {
	locales := locale.NewSet()
	r := &reader{Options: options, places: newPlaces(locales), firstRows: map[string]int{}}
	if options.Form == nil {
		return r
	}
	marks, order := typed.Marks{}, typed.UnknownOrder
	if options.WrittenIn != language.Und {
		marks, order = typed.MarksOf(options.WrittenIn), typed.OrderOf(options.WrittenIn)
	}
	env := form.Env{Locale: locales.Pick(), Zone: time.UTC, Now: options.Now}
	r.fields, r.cells = fieldsOf(options.Form.Questions(env)), options.Form.Cells(env, marks, order)
	return r
}

func (r *reader) readRows(t table) error {
	for row := range rowsOf(t.text, t.separator) {
		switch {
		case row.number < t.header.number:
			r.checkAboveHeader(row, t.header)
		case row.isBroken:
			r.faults.add(rowPlace(row.number), `A quotation mark (") is not closed, or has text after it. Take it out, or save the sheet again from a spreadsheet.`)
			return nil // there is no telling where the next row begins
		case slices.Equal(row.cells, t.header.cells): // also where two lists were joined
		case len(r.list.People) >= r.MostPeople:
			return fmt.Errorf("it has more than the limit of %d people, from row %d on; split it over several requests", r.MostPeople, row.number)
		case t.header.cells == nil:
			r.add(row, r.bareAddress(row))
		default:
			r.add(row, r.person(row, t.header))
		}
	}
	return nil
}

func (r *reader) add(from row, person wire.Recipient) {
	r.list.People, r.list.rows = append(r.list.People, person), append(r.list.rows, from.number)
}

// checkAboveHeader finds people whom sorting has moved there, and who would pass for a title.
func (r *reader) checkAboveHeader(above, header row) {
	email := r.list.columns.holding(emailPart)
	if email != nil && isAddress(above.cell(email)) {
		r.faults.add(rowPlace(above.number), fmt.Sprintf("This has an address, and is above the headings in row %d. Move it below them, or delete it.", header.number))
	}
}

func (r *reader) finish() (*List, error) {
	for _, c := range r.list.columns {
		if c.hasAddresses {
			r.faults.add(c.String(), `This has addresses, and no column is headed "Email". If they are these people's own, head it so. If not, delete it.`)
		}
		if c.isFilled && c.part == noPart && c.field == nil {
			r.list.Unused = append(r.list.Unused, c.String())
		}
	}
	if r.faults.any() {
		return nil, &r.faults
	}
	if len(r.list.People) == 0 {
		return nil, errors.New("it has headings, and nobody below them")
	}
	return &r.list, nil
}
