package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"sayso/app/wire"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"
)

// tell writes a line for the person at the terminal, apart from a command's result.
func (p *program) tell(format string, args ...any) {
	_, _ = fmt.Fprintf(p.Stderr, format+"\n", args...) // there is nowhere left to report it
}

// onStderr returns the program with its printing turned to where tell writes.
func (p *program) onStderr() *program {
	aside := *p
	aside.Stdout = p.Stderr
	return &aside
}

func (p *program) print(format string, args ...any) error {
	_, err := fmt.Fprintf(p.Stdout, format+"\n", args...)
	return err
}

func (p *program) printJSON(v any) error {
	out := wire.JSON(wire.Encode(v))
	if err := out.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	return p.print("%s", out)
}

// printTable aligns rows in columns.
func (p *program) printTable(rows ...[]string) error {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = harmless(row[i])
		}
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t")) // a Builder takes all
	}
	_ = w.Flush()
	// Empty cells at a row's end keep their columns together, so their padding goes only now.
	for line := range strings.Lines(table.String()) {
		if err := p.print("%s", strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// printList prints a page of a list as JSON or as rows. cursor is "" on the last page.
func (p *program) printList(asJSON bool, list any, cursor string, rows [][]string) error {
	if asJSON {
		return p.printJSON(list)
	}
	if cursor != "" {
		defer p.tell("There are more: add --cursor %s", cursor)
	}
	return p.printTable(rows...)
}

// harmless keeps other people's text from steering the terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks before something that cannot be undone.
func (p *program) confirm(question string) error {
	_, _ = fmt.Fprintf(p.Stderr, "%s [y/N] ", harmless(question))
	reply, _ := bufio.NewReader(p.Stdin).ReadString('\n') // no reply is a no
	reply = strings.ToLower(strings.TrimSpace(reply))
	if reply != "y" && reply != "yes" {
		return errors.New("nothing was deleted; to go ahead without being asked, add --yes")
	}
	return nil
}
