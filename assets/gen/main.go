// Command gen writes the names of countries and languages, and the list of
// time zones, into places/, and the names that a page searches by into static/.
// Linking x/text/language/display instead would add 2 MB to the binary for the sake of eight languages.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

const tzdata = "/usr/share/zoneinfo"

type name struct {
	Code string `json:"code"`
	Name string `json:"name"`
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	countries, err := column("iso3166.tab", 0)
	if err != nil {
		return err
	}
	zones, err := column("zone.tab", 2)
	if err != nil {
		return err
	}
	slices.Sort(zones)
	if err := os.WriteFile("places/zones.txt", []byte("UTC\n"+strings.Join(zones, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	catalogues, err := os.ReadDir("messages")
	if err != nil {
		return err
	}
	var spoken []language.Tag
	for _, folder := range catalogues {
		spoken = append(spoken, language.Make(folder.Name()))
		if err := writeNames(folder.Name(), countries); err != nil {
			return err
		}
	}
	return writeSearchNames(spoken, countries)
}

func writeNames(lang string, countries []string) error {
	tag := language.Make(lang)
	data, err := json.Marshal(map[string][]name{
		"countries": names(tag, countries, func(code string) string {
			return display.Regions(tag).Name(language.MustParseRegion(code))
		}),
		"languages": names(tag, languages(), func(code string) string {
			return cases.Title(tag, cases.NoLower).String(display.Languages(tag).Name(language.Make(code)))
		}),
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("places", lang+".json"), append(data, '\n'), 0o600)
}

// names returns the codes that have a name, in the alphabetical order of tag.
func names(tag language.Tag, codes []string, nameOf func(string) string) []name {
	var list []name
	for _, code := range codes {
		if n := nameOf(code); n != "" {
			list = append(list, name{code, n})
		}
	}
	order := collate.New(tag)
	slices.SortFunc(list, func(a, b name) int { return order.CompareString(a.Name, b.Name) })
	return list
}

// languages returns the current two-letter codes, and two widely spoken
// languages that have none.
func languages() []string {
	codes := []string{"fil", "yue"}
	for a := 'a'; a <= 'z'; a++ {
		for b := 'a'; b <= 'z'; b++ {
			code := string([]rune{a, b})
			if tag, err := language.All.Parse(code); err == nil && tag.String() == code {
				codes = append(codes, code)
			}
		}
	}
	return codes
}

func column(table string, n int) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(tzdata, table))
	if err != nil {
		return nil, fmt.Errorf("install tzdata: %w", err)
	}
	var values []string
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			values = append(values, strings.Fields(line)[n])
		}
	}
	return values, nil
}
