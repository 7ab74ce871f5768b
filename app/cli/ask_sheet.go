package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/language"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/sheet"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// listing is the spreadsheet of --recipients.
type listing struct {
	path, writtenIn string
	list            *sheet.List // nil until it has been read
	// first is the place of its first person among the request's recipients.
	first int
}

func (l *listing) addFlags(flags *pflag.FlagSet, people *lineup) {
	flags.Func("recipients", "a CSV `file` with a person in each row, or - for stdin; its headings are name, email, locale, time zone, or a field to prefill",
		func(path string) error {
			if l.path != "" {
				return errors.New("give one file, with everyone in it")
			}
			l.path, people.lastStage = path, nil
			return nil
		})
	flags.StringVar(&l.writtenIn, "sheet-locale", "", "how that file writes dates and numbers such as 3/4/2027 and 1.234, as a `tag` such as en-US, en-GB or de")
}

func (l *listing) name() string {
	if l.path == "-" {
		return "stdin"
	}
	return l.path
}

// readSheet adds the people of --recipients to the request. earlier finds the schema of the request that is revised, and may be nil.
func (a *asking) readSheet(ctx context.Context, earlier func(ctx context.Context, id string) (string, error)) error {
	l := &a.listing
	if l.path == "" {
		return nil
	}
	options, err := a.sheetOptions(ctx, earlier)
	if err != nil {
		return err
	}
	err = asCaller(func() error { return l.read(a.Stdin, options) })
	if faults, ok := errors.AsType[*sheet.Faults](err); ok {
		return a.tellOfRows(faults)
	}
	if err != nil {
		return fmt.Errorf("--recipients %s: %w", l.path, err)
	}
	unused := strings.Join(l.list.Unused, ", ")
	if unused != "" && options.Form == nil {
		return fmt.Errorf("--recipients %s: the fields of %s are not known here, so it is unclear what to do with %s; add --schema, or delete what is not needed",
			l.path, a.in.Revises, harmless(unused))
	}
	if unused != "" {
		a.tell("Not used, and not sent: %s. A heading must be name, email, locale, time zone, or a field's name or title.", harmless(unused))
	}
	l.first = len(a.lineup.people)
	addRecipients(&a.in, l.list.People)
	return nil
}

func (a *asking) sheetOptions(ctx context.Context, earlier func(context.Context, string) (string, error)) (options sheet.Options, err error) {
	options = sheet.Options{MostPeople: wire.MaxRecipients, Now: time.Now()}
	if a.listing.writtenIn != "" {
		options.WrittenIn, err = language.Parse(a.listing.writtenIn)
		if err != nil {
			return options, errors.New("--sheet-locale: use a language tag, such as en-US, en-GB or de")
		}
	}
	schema := lifecycle.Schema(store.Content{Schema: string(a.in.Schema)}, a.approving)
	if a.in.Revises != "" && a.in.Schema == nil {
		if earlier == nil {
			return options, nil
		}
		schema, err = earlier(ctx, strings.TrimSpace(a.in.Revises))
		if err != nil {
			return options, fmt.Errorf("--revises: %w", err)
		}
	}
	options.Form, err = form.Compile([]byte(schema))
	return options, schemaFaults(err)
}

// schemaFaults puts a schema's refusal as the server would.
func schemaFaults(err error) error {
	refusal, ok := errors.AsType[*form.SchemaError](err)
	if !ok {
		return err
	}
	var faults fault.List
	for _, issue := range refusal.Issues {
		faults.Add("/schema"+issue.Pointer, "%s", issue.Detail)
	}
	return cmp.Or(faults.Err(), err)
}

func (l *listing) read(stdin io.Reader, options sheet.Options) (err error) {
	if sheet.IsWorkbook(l.path) {
		return sheet.ErrWorkbook
	}
	source := stdin
	if l.path != "-" {
		file, err := os.Open(l.path)
		if err != nil {
			return errors.Unwrap(err) // the caller names the file
		}
		defer file.Close()
		source = file
	}
	l.list, err = sheet.Read(source, options)
	return err
}

func (a *asking) tellOfRows(faults *sheet.Faults) error {
	for _, f := range faults.Listed {
		a.tell("sayso: %s, %s: %s", a.listing.name(), harmless(f.Place), harmless(f.Message))
	}
	if faults.Unlisted > 0 {
		a.tell("sayso: and %d more faults.", faults.Unlisted)
	}
	if faults.Ambiguous && a.listing.writtenIn == "" {
		a.tell("To say how the whole sheet writes dates and numbers, add --sheet-locale with a tag such as en-US, en-GB or de.")
	}
	a.tell(nothingSent)
	return exitCode(1)
}

const nothingSent = "Nobody was asked, and nothing was sent."

var recipientPointer = regexp.MustCompile(`^/audience/recipients/(\d+)(.*)$`)

// place names the row and the column that a pointer into the request leads to, if it leads into the sheet.
func (l *listing) place(pointer string) (string, bool) {
	parts := recipientPointer.FindStringSubmatch(pointer)
	if parts == nil || l.list == nil {
		return "", false
	}
	index, err := strconv.Atoi(parts[1])
	person := index - l.first
	if err != nil || person < 0 || person >= len(l.list.People) {
		return "", false
	}
	return l.name() + ", " + l.list.Place(person, parts[2]), true
}

// inRows has a warning name a row where it begins with a pointer.
func (l *listing) inRows(warning string) string {
	pointer, detail, _ := strings.Cut(warning, ": ")
	place, inSheet := l.place(pointer)
	if !inSheet {
		return warning
	}
	return place + ": " + detail
}

// tellOfRefusal tells the faults that the server found by their rows. Other errors stay as they are.
func (a *asking) tellOfRefusal(err error) error {
	fields := fault.From(err).Fields
	if a.listing.list == nil || len(fields) == 0 {
		return err
	}
	for _, field := range fields {
		place, inSheet := a.listing.place(field.Pointer)
		switch {
		case inSheet:
		case strings.HasPrefix(field.Pointer, "/audience"):
			place = "--recipients"
		default:
			place = flagOf(field.Pointer)
		}
		a.tell("sayso: %s: %s", harmless(place), harmless(field.Detail))
	}
	a.tell(nothingSent)
	return exitCode(1)
}
