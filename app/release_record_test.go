package app_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

var releaseToRecord = flag.String("record-release", "", "write the fixtures of the release with this `name`")

func TestRecordRelease(t *testing.T) {
	if *releaseToRecord == "" {
		t.Skip("it runs with -record-release")
	}
	dir := filepath.Join("testdata/releases", *releaseToRecord)
	must(0, os.Mkdir(dir, 0o750))(t) // what has been recorded is never replaced
	s, r := filledSite(t, dirAfterARestore(t))
	writeFile(t, dir+"/backup", s.shell().prints("backup", "-"))
	for _, name := range []string{store.FileName, keyring.FileName} {
		writeFile(t, filepath.Join(dir, name), readFile(t, filepath.Join(s.config.DataDir, name)))
	}
	writeFile(t, dir+"/config.yaml", withoutComments(readFile(t, "../config.example.yaml")))

	r.Migrations, r.Commands, r.Rows = migrationSums(t), commandFlags(t), rowsIn(t, copyOfData(t, dir))
	for table, rows := range r.Rows {
		if rows == 0 && table != "free_slots" { // a freed slot is soon taken again
			t.Errorf("filledSite leaves %s empty", table)
		}
	}
	r = r.replay(t, copyOfData(t, dir))
	again := r.replay(t, copyOfData(t, dir))
	for i, e := range r.Exchanges {
		r.Exchanges[i].Reply = lasting("", tree(t, e.Reply), tree(t, again.Exchanges[i].Reply)).JSON()
	}
	for i, body := range r.Webhooks {
		r.Webhooks[i] = lasting("", tree(t, body), tree(t, again.Webhooks[i])).JSON()
	}
	writeFile(t, dir+"/release.json", string(must(json.Marshal(r, json.Deterministic(true), jsontext.WithIndent(" ")))(t))+"\n")
}

// dirAfterARestore returns a data directory that has been restored, with one open form.
func dirAfterARestore(t *testing.T) string {
	s, backup, restored := releaseSite(t, t.TempDir()), filepath.Join(t.TempDir(), "backup"), t.TempDir()
	s.key = s.newKey("earlier", wire.KeyInput{})
	s.create(`{"title":"Still there?"}`)
	s.stop()
	s.shell().prints("backup", backup)
	restoring := shellIn(t, restored)
	restoring.clock = s.clock
	restoring.prints("restore", backup)
	return restored
}

func withoutComments(yaml string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(yaml)), func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || line[0] == '#'
	}), "")
}

var wording = regexp.MustCompile(`/(next|note|detail|warnings/\d+|outline|content/0/text|skipped/\d+/reason)$`)

// lasting puts anyText for the strings of a reply that are wording, or that a second run gave otherwise.
func lasting(at string, v, again *jsontree.Value) *jsontree.Value {
	if v.Is(jsontree.String) && (wording.MatchString(at) || !v.Equal(again)) {
		return jsontree.NewString(anyText)
	}
	v.Delete("_meta")   // the server's version and icon
	v.Delete("webhook") // which a status has only once the job loop has tried one
	for _, m := range v.Members() {
		v.Set(m.Key, lasting(jsontree.Pointer(at, m.Key), m.Value, again.Get(m.Key)))
	}
	for i, item := range v.List() {
		v.List()[i] = lasting(jsontree.Pointer(at, strconv.Itoa(i)), item, again.At(i))
	}
	return v
}
