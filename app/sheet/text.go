package sheet

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sayso/render/form"
)

const maxBytes = 20_000_000

const howToSave = `in Excel, save it as "CSV UTF-8"; in Numbers, LibreOffice or Google Sheets, export it as CSV in UTF-8`

// ErrWorkbook is for a spreadsheet in its program's own format.
var ErrWorkbook = errors.New("it is a workbook, and only text can be read: " + howToSave)

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// IsWorkbook reports whether a file's name is that of a spreadsheet in its program's own format.
func IsWorkbook(name string) bool {
	return hasExtension(name, ".xlsx", ".xlsm", ".xlsb", ".xls", ".numbers", ".ods", ".fods", ".gsheet")
}

// IsSpreadsheet reports whether a file's name is that of a workbook, or of one saved as text.
func IsSpreadsheet(name string) bool {
	return IsWorkbook(name) || hasExtension(name, ".csv", ".tsv", ".txt")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// readText takes UTF-8, or UTF-16 with a byte-order mark. Nothing else says what its bytes mean, and a guess would misspell names.
func readText(source io.Reader) (string, error) {
	var decoded strings.Builder
	_, err := io.Copy(&decoded, io.LimitReader(transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxBytes+1))
	if err != nil {
		return "", err
	}
	text := toLineFeeds.Replace(decoded.String())
	unreadable := strings.IndexAny(text, "\x00\x1b\uFFFD")
	switch {
	case strings.HasPrefix(text, "PK\x03\x04"):
		return "", ErrWorkbook
	case unreadable >= 0:
		return "", fmt.Errorf("line %d is not text in UTF-8, so names could be misread: %s", 1+strings.Count(text[:unreadable], "\n"), howToSave)
	case decoded.Len() > maxBytes:
		return "", fmt.Errorf("it is larger than the limit of %s; delete the columns that are not needed", form.SizeText(maxBytes))
	}
	return text, nil
}
