package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

var (
	failedFormula = regexp.MustCompile(`^(#(N/A|NV|REF!|BEZUG!|VALUE!|WERT!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)|#{4,}|Err:5\d\d)$`)
	// roundedNumber is how a spreadsheet saves twelve digits or more, such as those of a phone number.
	roundedNumber = regexp.MustCompile(`^\d[.,]\d{1,5}E\+[1-9]\d$`)
)

// person reads a row below the header, and notes its faults.
func (r *reader) person(from, header row) wire.Recipient {
	if len(from.cells) > header.width { // a spreadsheet saves no such row, so a separator within a cell has moved the rest
		r.faults.add(rowPlace(from.number), fmt.Sprintf(
			"This has %d cells, and the headings have %d. Put quotation marks around a cell that has the separator in it.", len(from.cells), header.width))
		return wire.Recipient{}
	}
	r.noteContents(from)
	var person wire.Recipient
	var zone *time.Location
	for _, c := range r.list.columns {
		text := from.cell(c)
		switch {
		case c.part == noPart && c.field == nil:
		case failedFormula.MatchString(text):
			r.refuse(from, c, "The spreadsheet shows an error in place of a value. Mend it, or empty the cell.")
		case c.part == emailPart:
			person.Name, person.Email = r.uniqueAddress(text, cellPlace(from.number, c), from.number)
		case text == "":
		case c.part == localePart:
			person.Locale = r.language(from, c)
		case c.part == timeZonePart:
			zone = r.timeZone(from, c)
		}
	}
	if zone != nil {
		person.TimeZone = zone.String()
	}
	person.Name = cmp.Or(r.list.columns.nameIn(from), person.Name)
	if person.Name == "" && r.list.columns.holding(emailPart) == nil {
		r.faults.add(rowPlace(from.number), "The name is missing. Add it, or delete the row.")
	}
	person.Prefill = r.prefill(from, person, zone)
	return person
}

func (r *reader) noteContents(from row) {
	lacksEmail := r.list.columns.holding(emailPart) == nil
	for i, text := range from.cells {
		c := r.list.columns[i]
		c.isFilled = c.isFilled || text != ""
		c.hasAddresses = c.hasAddresses || lacksEmail && isAddress(text)
	}
}

// bareAddress reads a row of a list that has no header.
func (r *reader) bareAddress(from row) (person wire.Recipient) {
	text := from.asOneCell()
	if !isAddress(text) {
		r.faults.addValue(rowPlace(from.number), text, `This is not one email address. Give each address a row, or put headings such as "Name" and "Email" above the list.`)
		return person
	}
	person.Name, person.Email = r.uniqueAddress(text, rowPlace(from.number), from.number)
	return person
}

func (r *reader) uniqueAddress(text, place string, rowNumber int) (name, address string) {
	name, address, ok := readAddress(text)
	first, isRepeated := r.firstRows[wire.WithASCIIDomain(address)]
	switch {
	case text == "":
		r.faults.add(place, "The address is missing. Add it, or delete the row.")
	case !ok:
		r.faults.addValue(place, text, "This is no email address. Write one address, such as jordan@example.com.")
	case isRepeated:
		r.faults.addValue(place, text, fmt.Sprintf("Row %d has this address too. List each person once.", first))
	default:
		r.firstRows[wire.WithASCIIDomain(address)] = rowNumber
	}
	return name, address
}

func (r *reader) language(from row, c *column) string {
	tag, ok := r.places.language(from.cell(c))
	if !ok {
		r.refuse(from, c, "This is no language. Write a tag such as de or pt-BR."+c.fieldOnlyAdvice())
	}
	return tag
}

func (r *reader) timeZone(from row, c *column) *time.Location {
	zone, ok := r.places.zone(from.cell(c))
	if !ok {
		r.refuse(from, c, "This is no time zone. Write one such as Europe/Paris."+c.fieldOnlyAdvice())
	}
	return zone
}

func (c *column) fieldOnlyAdvice() string {
	if c.field == nil {
		return ""
	}
	return fmt.Sprintf(" If the column is only for the form's field, head it %s.", c.field.pointer)
}

// prefill is nil if the row has none.
func (r *reader) prefill(from row, person wire.Recipient, zone *time.Location) wire.JSON {
	prefill := jsontree.NewObject()
	for _, c := range r.list.columns.prefilling() {
		text := from.cell(c)
		if c.part == emailPart {
			text = person.Email
		}
		if text == "" || failedFormula.MatchString(text) {
			continue
		}
		value, err := r.cells.Read(c.field.Question, text, zone)
		switch {
		case roundedNumber.MatchString(text):
			r.refuse(from, c, "The spreadsheet has rounded this. Format the column as text, or so that it shows every digit, and save it again.")
		case err != nil:
			r.refuse(from, c, err.Message)
			r.faults.Ambiguous = r.faults.Ambiguous || err.Ambiguous
		default:
			c.field.set(prefill, value)
		}
	}
	r.prefillName(prefill, person.Name)
	if len(prefill.Members()) == 0 {
		return nil
	}
	return prefill.JSON()
}

// prefillName is for a name that is in no one cell, or whose heading is not the field's.
func (r *reader) prefillName(prefill *jsontree.Value, name string) {
	if r.nameField == nil || name == "" {
		return
	}
	value, err := r.cells.Read(r.nameField.Question, name, nil)
	if err == nil { // no column asked for it, so a field that takes no such name stays empty
		r.nameField.set(prefill, value)
	}
}

func (r *reader) refuse(from row, c *column, message string) {
	r.faults.addValue(cellPlace(from.number, c), from.cell(c), message)
}
