package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// writeSearchNames writes all that a country or a language can be searched by, whatever the page's language.
func writeSearchNames(spoken []language.Tag, countries []string) error {
	common, err := commonNames()
	if err != nil {
		return err
	}
	ofCountries := map[string][]string{}
	for _, code := range countries {
		region := language.MustParseRegion(code)
		own, _ := language.Make("und-" + code).Base() // the likeliest language there
		names := []string{code, region.ISO3()}
		for _, tag := range append(slices.Clone(spoken), language.Make(own.String())) {
			if namer := display.Regions(tag); namer != nil {
				names = append(names, namer.Name(region))
			}
		}
		ofCountries[code] = append(names, common[code]...)
	}
	ofLanguages := map[string][]string{}
	for _, code := range languages() {
		tag := language.Make(code)
		names := []string{code}
		for _, reader := range spoken {
			names = append(names, display.Languages(reader).Name(tag))
		}
		if english := display.English.Languages().Name(tag); english != "" {
			ofLanguages[code] = slices.Concat(names, []string{display.Self.Name(tag)}, common[code])
		}
	}
	if err := writeNameLists("static/countries.json", ofCountries); err != nil {
		return err
	}
	return writeNameLists("static/languages.json", ofLanguages)
}

func commonNames() (map[string][]string, error) {
	data, err := os.ReadFile("places/common_names.txt")
	if err != nil {
		return nil, err
	}
	names := map[string][]string{}
	for line := range strings.Lines(string(data)) {
		if code, list, _ := strings.Cut(strings.TrimSpace(line), " "); code != "#" {
			names[code] = strings.Split(list, "|")
		}
	}
	return names, nil
}

func writeNameLists(path string, lists map[string][]string) error {
	for code, names := range lists {
		slices.Sort(names)
		lists[code] = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	}
	data, err := json.Marshal(lists)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}
