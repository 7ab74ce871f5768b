package receipt

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sayso/app/wire"
)

// File is one that is about to be acted on.
type File struct {
	Path   string
	SHA256 string // in hexadecimal
}

// matches returns the attachments that a file is. It may have been renamed, but not to the name of another:
// whoever approved migrate.sql and undo.sql has not approved them the other way round.
func (f File) matches(attachments []wire.ReceiptAttachment) ([]wire.ReceiptAttachment, error) {
	name := filepath.Base(f.Path)
	namesakes := namesakesOf(name, attachments)
	candidates := attachments
	if len(namesakes) > 0 {
		candidates = namesakes
	}
	same := only(candidates, func(a wire.ReceiptAttachment) bool { return a.SHA256 == f.SHA256 })
	switch {
	case len(same) > 0:
		return same, nil
	case len(namesakes) > 0:
		return nil, fmt.Errorf("--attachment %s is not the %q that was approved: its SHA-256 is %s, and the receipt has %s", f.Path, namesakes[0].Name, f.SHA256, namesakes[0].SHA256)
	case len(attachments) == 0:
		return nil, fmt.Errorf("--attachment %s was not approved: the receipt has no attachments", f.Path)
	}
	return nil, fmt.Errorf("--attachment %s was not approved: no attachment in the receipt has its SHA-256, %s", f.Path, f.SHA256)
}

// namesakesOf returns the attachments with a name or, if there are none, those whose name an approver would take for it.
func namesakesOf(name string, attachments []wire.ReceiptAttachment) []wire.ReceiptAttachment {
	exact := only(attachments, func(a wire.ReceiptAttachment) bool { return a.Name == name })
	if len(exact) > 0 {
		return exact
	}
	return only(attachments, func(a wire.ReceiptAttachment) bool { return strings.EqualFold(plainName(a.Name), plainName(name)) })
}

// plainName evens out white space, and the ways in which file systems write an accent.
func plainName(name string) string { return strings.Join(strings.Fields(norm.NFKC.String(name)), " ") }

func only(attachments []wire.ReceiptAttachment, wanted func(wire.ReceiptAttachment) bool) []wire.ReceiptAttachment {
	return slices.DeleteFunc(slices.Clone(attachments), func(a wire.ReceiptAttachment) bool { return !wanted(a) })
}

func (d Demands) checkAttachments(r wire.Receipt) error {
	var faults []error
	for _, file := range d.Attachments {
		_, err := file.matches(r.Attachments)
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// Unchecked returns a receipt's attachments that no file was held against.
func (d Demands) Unchecked(r wire.Receipt) []wire.ReceiptAttachment {
	unchecked := slices.Clone(r.Attachments)
	for _, file := range d.Attachments {
		checked, _ := file.matches(r.Attachments) // Verify reports one that matches none
		unchecked = slices.DeleteFunc(unchecked, func(a wire.ReceiptAttachment) bool { return slices.Contains(checked, a) })
	}
	return unchecked
}
