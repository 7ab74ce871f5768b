package locale

import (
	"encoding/json"
	"strings"
	"sync"

	"sayso/assets"
)

// nameFile is a file in assets/static that lists, by code, all the names of each country or language.
type nameFile struct {
	name string
	has  map[string]bool // in lower case
}

var nameFiles = sync.OnceValue(func() []nameFile {
	return []nameFile{loadNameFile("countries.json"), loadNameFile("languages.json")}
})

func loadNameFile(name string) nameFile {
	var lists map[string][]string
	data, _ := assets.Static.ReadFile("static/" + name) // a missing file fails the next line
	if err := json.Unmarshal(data, &lists); err != nil {
		panic(err) // embedded, and loaded by a test
	}
	file := nameFile{name, map[string]bool{}}
	for _, names := range lists {
		for _, name := range names {
			file.has[strings.ToLower(name)] = true
		}
	}
	return file
}

// SearchNames returns the static file with other names for a list's options, if nearly all are countries or
// languages, and else "". Not just most: half of the codes of the US states are those of countries too.
func SearchNames(labels []string) string {
	for _, file := range nameFiles() {
		known := 0
		for _, label := range labels {
			if file.has[strings.ToLower(label)] {
				known++
			}
		}
		if known*4 >= len(labels)*3 {
			return file.name
		}
	}
	return ""
}
