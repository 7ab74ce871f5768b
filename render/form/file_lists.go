package form

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var rowInputName = regexp.MustCompile(`^(.+)-(\d+)$`)

// SpreadFiles gives each file a row of its own where several were chosen in one row of a list.
// They fill the empty rows that follow it, and then new ones.
func SpreadFiles(post url.Values) {
	var crowded []string
	for name, values := range post {
		if len(values) > 1 && standsForFile(values[0]) {
			crowded = append(crowded, name)
		}
	}
	slices.Sort(crowded)
	for _, name := range crowded {
		spreadRow(post, name)
	}
}

func spreadRow(post url.Values, name string) {
	files, match := post[name], rowInputName.FindStringSubmatch(name)
	if match == nil {
		return
	}
	list := match[1]
	ids := strings.Fields(post.Get(list + rowsSuffix))
	at := slices.Index(ids, match[2])
	if at < 0 {
		return
	}
	free := nextRowID(rowIDs(post.Get(list+rowsSuffix)), 0)
	post[name] = files[:1]
	for _, file := range files[1:min(len(files), maxRows)] {
		at++
		if at == len(ids) || post.Get(list+"-"+ids[at]) != "" {
			ids = slices.Insert(ids, at, strconv.Itoa(free))
			free++
		}
		post.Set(list+"-"+ids[at], file)
	}
	post.Set(list+rowsSuffix, strings.Join(ids, " "))
}
