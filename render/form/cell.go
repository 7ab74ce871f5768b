package form

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// CellReader turns the text of a spreadsheet's cells into a form's values, for a prefill. It is for one goroutine.
type CellReader struct {
	form    *Form
	binder  binder
	order   typed.DateOrder
	choices map[*Question]choiceIndex
}

// CellError says why a cell holds no value for its field, and how to mend it.
type CellError struct {
	Message string
	// Ambiguous says that it could be read, if it were known how the sheet writes numbers and dates.
	Ambiguous bool
}

// Cells returns a reader for a sheet that writes numbers and dates in this way. Where that is
// unknown, a cell that could mean two things is refused. Messages are in env's language.
func (f *Form) Cells(env Env, marks typed.Marks, order typed.DateOrder) *CellReader {
	words := *env.Locale
	words.Marks = cmp.Or(marks, neitherMark)
	env.Locale = &words
	return &CellReader{form: f, binder: binder{Env: env, form: f}, order: order, choices: map[*Question]choiceIndex{}}
}

// neitherMark favours neither the point nor the comma. With no marks at all, 1.234 would be taken for a fraction.
var neitherMark = typed.Marks{Decimal: "unknown"}

// Read returns the value of a cell that is not empty. zone is the person's, or nil.
// Like any prefill, the value may break a rule that the person can mend.
func (r *CellReader) Read(q *Question, text string, zone *time.Location) (value *jsontree.Value, err *CellError) {
	r.form.exclusive(func() {
		r.binder.Zone, r.binder.typed = cmp.Or(zone, time.UTC), jsontree.Budget{}
		value, err = r.read(q, text, zone != nil)
	})
	return value, err
}

func (r *CellReader) read(q *Question, text string, zoned bool) (*jsontree.Value, *CellError) {
	picked, err := r.choose(q, text)
	if picked != nil || err != nil {
		return picked, err
	}
	isList := q.Item != nil || q.Places != nil
	switch {
	case q.Upload:
		return nil, &CellError{Message: "A file cannot be prefilled. Leave the cell empty."}
	case len(q.inputs) > 0 && !q.Worldwide:
		return r.readInput(q, text, zoned)
	case isList && strings.HasPrefix(text, "["), strings.HasPrefix(text, "{"):
		return refuseIf(r.binder.readJSON(text))
	case q.Item != nil && q.Places == nil:
		return r.readList(q.Item, text, zoned)
	case len(q.Choices) > 0:
		return nil, unknownChoice(q)
	}
	return nil, &CellError{Message: "This field has several parts. Write it as JSON, or give each part a column of its own."}
}

func refuseIf(value *jsontree.Value, problem string) (*jsontree.Value, *CellError) {
	if problem != "" {
		return nil, &CellError{Message: problem}
	}
	return value, nil
}

// readList splits at semicolons and line breaks, as an export joins. Choices may also have commas between them.
func (r *CellReader) readList(item *Question, text string, zoned bool) (*jsontree.Value, *CellError) {
	list := jsontree.NewArray()
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ';' || c == '\n' }) {
		entries := []string{part}
		whole, _ := r.choose(item, typed.Tidy(part)) // reading it gives the error
		if whole == nil && len(item.inputs) == 0 && len(item.Choices) > 0 {
			entries = strings.Split(part, ",")
		}
		for _, entry := range entries {
			entry = typed.Tidy(entry)
			if entry == "" {
				continue
			}
			value, err := r.read(item, entry, zoned)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, value)
		}
	}
	return list, nil
}

// readInput takes the first branch that can read the text.
func (r *CellReader) readInput(q *Question, text string, zoned bool) (*jsontree.Value, *CellError) {
	var first *CellError
	for _, fl := range q.inputs {
		value, err := r.readTyped(fl, purposeOf(q.Key), text, zoned)
		if err == nil {
			return value, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (r *CellReader) readTyped(fl *field, use purpose, text string, zoned bool) (*jsontree.Value, *CellError) {
	var err *CellError
	switch fl.syntax {
	case numberText:
		return r.readNumber(fl, use, text)
	case dateText, dateTimeText:
		text, err = r.inISO(fl.syntax, text)
	case timeText:
		text = typed.In24Hours(text)
	default:
	}
	if err != nil {
		return nil, err
	}
	value, err := refuseIf(r.binder.read(fl, use, text))
	isTime := fl.syntax == timeText || fl.syntax == dateTimeText
	if hasNoOffset := typed.InUTC(text) != text; err == nil && isTime && hasNoOffset && !zoned {
		wallClock, _ := r.binder.showTime(fl.syntax, text)
		return jsontree.NewString(wallClock), nil // the page reads it in the zone of whoever opens it
	}
	return value, err
}

func (r *CellReader) readNumber(fl *field, use purpose, text string) (*jsontree.Value, *CellError) {
	digits := text
	if fl.currency != "" {
		digits, _ = typed.Amount(text, fl.currency)
	}
	_, err := typed.Number(digits, r.binder.Locale.Marks, false)
	isAmbiguous := errors.Is(err, typed.ErrAmbiguous)
	if isAmbiguous && fl.whole() && strings.HasSuffix(digits, "000") { // 2.000 is a whole number either way
		return nil, &CellError{Message: r.binder.askWhichNumber(fl, digits), Ambiguous: true}
	}
	asTyped := *fl
	asTyped.widget = "" // a slider's number comes from the browser, and a cell's never does
	value, problem := r.binder.readNumber(&asTyped, use, text)
	switch {
	case problem != "":
		return nil, &CellError{Message: problem, Ambiguous: isAmbiguous}
	case fl.types&typeOf(value) == 0:
		return nil, &CellError{Message: r.binder.rangeMessage(fl)}
	}
	return value, nil
}

// inISO rewrites a date, or a date and time, as a browser would send it.
func (r *CellReader) inISO(s syntax, text string) (string, *CellError) {
	date, clock := typed.CutClock(text)
	day, err := typed.CellDate(date, r.order)
	if err != nil {
		return "", dateError(date, err)
	}
	clock = typed.In24Hours(clock)
	isMidnight := strings.Trim(clock, "0:.Z") == ""
	switch {
	case s == dateText && isMidnight:
		return day.Format(time.DateOnly), nil
	case s == dateText:
		return "", &CellError{Message: "This field takes a date without a time. Write one such as 2027-03-31."}
	case clock == "":
		return "", &CellError{Message: "This field takes a date with a time. Write one such as 2027-03-31 09:30."}
	}
	return day.Format(time.DateOnly) + " " + clock, nil
}

func dateError(date string, err error) *CellError {
	switch {
	case errors.Is(err, typed.ErrDateOrder):
		dayFirst, _ := typed.CellDate(date, typed.DayFirst)
		monthFirst, _ := typed.CellDate(date, typed.MonthFirst)
		return &CellError{Ambiguous: true, Message: fmt.Sprintf(
			"Either number could be the month. Write %s or %s.", dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))}
	case errors.Is(err, typed.ErrShortYear):
		return &CellError{Message: "The year has only two digits. Format the column so that it shows dates such as 2027-03-31."}
	}
	return &CellError{Message: "This is no date. Write one such as 2027-03-31."}
}
