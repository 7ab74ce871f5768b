package app_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sayso/app/wire"
)

func TestSchemaAndDetailsAsEditorsSaveThem(t *testing.T) {
	const schema, details = "{\n  \"properties\": {\"z\": {\"title\": \"Größe\"}, \"a\": {}}\n}\n", "{\n  \"to\": \"Zoë\",\n  \"sum\": 1.50\n}\n"
	s := start(t)
	sh, file := s.shell("SAYSO_API_KEY="+s.key.Key), filepath.Join(t.TempDir(), "input.json")
	for name, save := range map[string]func(string) string{
		"clean":                       func(text string) string { return text },
		"a byte-order mark and CR LF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": func(text string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))(t)
		},
	} {
		writeFile(t, file, save(schema))
		sh.stdin = save(details)
		asking := background(func() string {
			return sh.prints("ask", name, "--url", s.url, "--approval", "--schema", file, "--details", "-")
		})
		var open []wire.Overview
		s.eventually("the request", func() bool {
			open = must(s.Search.List(t.Context(), operator, wire.ListInput{Status: wire.StatusPending}))(t).Requests
			return len(open) == 1
		})
		link := must(s.Presenter().Status(t.Context(), operator, wire.StatusInput{Target: wire.Target{RequestID: open[0].RequestID}}))(t).Pending[0].URL
		shown := s.send("GET", link, "", "Accept", "application/json").is(200).body
		contains(t, shown, `{"properties":{"z":{"title":"Größe"},"a":{}}}`)
		contains(t, shown, `{"to":"Zoë","sum":1.50}`)
		s.answer(link, `{"decision":"approved","data":{}}`).is(201)
		asking()
	}
}

func TestAnInputFileThatIsNoGoodSaysWhere(t *testing.T) {
	sh, file := shellIn(t, filepath.Join(t.TempDir(), "data")), filepath.Join(t.TempDir(), "input.json")
	for content, says := range map[string]string{
		"{\r\n  \"a\": 1,\r\n}": "line 3",
		"":                      "is empty",
		"{\"a\": \"Zo\xeb\"}":   "UTF-8",
	} {
		writeFile(t, file, content)
		complaint := sh.complains("ask", "a", "--schema", file)
		contains(t, complaint, "--schema "+file)
		contains(t, complaint, says)
	}
	sh.stdin = "{}"
	contains(t, sh.complains("ask", "a", "--approval", "--schema", "-", "--details", "-"), "--details -")
}
