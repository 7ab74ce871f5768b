package sheet

import (
	"fmt"
	"slices"
)

// column is one of a sheet's. It may hold a part of the person, a field's prefill, both or neither.
type column struct {
	index   int
	heading string
	part    part
	field   *field

	isFilled bool
	// hasAddresses is noted only where no column is headed as theirs.
	hasAddresses bool
}

// String names a column as a spreadsheet does, and by its heading.
func (c *column) String() string {
	var letters string
	for n := c.index + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	if c.heading == "" {
		return "column " + letters
	}
	return fmt.Sprintf("column %s (%s)", letters, shortened(c.heading))
}

type columns []*column

func (all columns) find(fits func(*column) bool) *column {
	i := slices.IndexFunc(all, fits)
	if i < 0 {
		return nil
	}
	return all[i]
}

// holding returns the column with one of these parts, or nil.
func (all columns) holding(wanted ...part) *column {
	return all.find(func(c *column) bool { return slices.Contains(wanted, c.part) })
}

// filling returns the column that prefills a field, a part of it or what it is part of, or nil.
func (all columns) filling(f *field) *column {
	return all.find(func(c *column) bool { return c.field != nil && c.field.overlaps(f) })
}

// prefilling returns the columns that have a field, in the form's order. So moving a column does not make another request of it.
func (all columns) prefilling() columns {
	found := slices.DeleteFunc(slices.Clone(all), func(c *column) bool { return c.field == nil })
	slices.SortFunc(found, func(a, b *column) int { return a.field.position - b.field.position })
	return found
}

// matchColumns says what each of a header's columns holds.
func matchColumns(header row, known fields, faults *Faults) columns {
	all := make(columns, header.width)
	for i := range all {
		all[i] = &column{index: i}
		all[i].heading = header.cell(all[i])
	}
	for _, c := range all {
		p := partOf(c.heading)
		if p == noPart {
			all.giveField(c, known.named(c.heading), header, faults)
		} else {
			all.givePart(c, p, header, faults)
		}
	}
	for _, c := range all { // last, so that a column for the field alone has it
		if c.part != noPart {
			all.shareWithField(c, known)
		}
	}
	full, name := all.holding(fullNamePart), all.holding(namePart)
	if full != nil && name != nil && all.holding(givenNamePart, familyNamePart) == nil {
		faults.add(cellPlace(header.number, name), rivalry(full, "give the name"))
	}
	return all
}

func (all columns) givePart(c *column, p part, header row, faults *Faults) {
	if rival := all.holding(p); rival != nil {
		faults.add(cellPlace(header.number, c), rivalry(rival, "give "+p.String()))
	}
	c.part = p
}

func (all columns) giveField(c *column, named []*field, header row, faults *Faults) {
	switch {
	case len(named) == 0:
	case len(named) > 1:
		faults.add(cellPlace(header.number, c), fmt.Sprintf("Two fields go by this heading. Write %s or %s instead.", named[0].pointer, named[1].pointer))
	case all.filling(named[0]) != nil:
		faults.add(cellPlace(header.number, c), rivalry(all.filling(named[0]), "fill in "+named[0].pointer))
	default:
		c.field = named[0]
	}
}

func rivalry(rival *column, claim string) string {
	return fmt.Sprintf("This and %s both %s. Delete or rename one of them.", rival, claim)
}

// shareWithField has a person's column also prefill the field that asks for the same.
func (all columns) shareWithField(c *column, known fields) {
	var f *field
	if c.part != namePart { // which may be only half of the name that the field asks for
		f = known.asking(c.part)
	}
	if named := known.named(c.heading); len(named) == 1 && named[0].Members == nil {
		f = named[0]
	}
	if f != nil && all.filling(f) == nil {
		c.field = f
	}
}
