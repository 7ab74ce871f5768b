package app_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sayso/app/config"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
	"sayso/render/jsontree"
	"sayso/store"
)

// release is what a release stored and said, which every later one must honour.
// Beside it lie its data directory's files, a backup of them, and all its settings.
type release struct {
	Migrations map[string]string `json:"migrations"` // SHA-256, by file
	Rows       map[string]int    `json:"rows"`       // by table
	Commands   map[string]string `json:"commands"`   // their flags
	Key        wire.Key          `json:"key"`
	Exchanges  []exchange        `json:"exchanges"`
	Webhooks   []jsontext.Value  `json:"webhooks"` // those that the exchanges cause
}

// exchange is a command or an HTTP request, with its reply. Later replies may have more fields.
type exchange struct {
	// WithGate has it made after all others, by a server that has mail and the gate "shop".
	WithGate bool           `json:"withGate,omitzero"`
	Command  []string       `json:"command,omitempty"`
	Request  string         `json:"request,omitempty"`
	Headers  []string       `json:"headers,omitempty"`
	Body     string         `json:"body,omitempty"`
	Status   int            `json:"status,omitzero"`
	Reply    jsontext.Value `json:"reply"`
}

// anyText stands in a recorded reply for wording, and for what differs from run to run.
const anyText = "*"

const releaseURL = "https://ask.example.org"

func releaseSite(t *testing.T, dataDir string, env ...string) *site {
	return serveOn(t, dataDir, append(env, "SAYSO_BASE_URL="+releaseURL, allowLoopback)...)
}

func TestEachReleaseIsHonoured(t *testing.T) {
	for _, entry := range must(os.ReadDir("testdata/releases"))(t) {
		dir := filepath.Join("testdata/releases", entry.Name())
		var r release
		must(0, json.Unmarshal([]byte(readFile(t, dir+"/release.json")), &r))(t)
		t.Run(entry.Name()+" migrations", func(t *testing.T) {
			for name, sum := range r.Migrations {
				if migrationSums(t)[name] != sum {
					t.Errorf("%s has been released: leave it as it was, and add a migration", name)
				}
			}
		})
		t.Run(entry.Name()+" settings and flags", func(t *testing.T) {
			must(config.Load(config.Sources{File: dir + "/config.yaml", Env: map[string]string{"SAYSO_DATA_DIR": "data"}}))(t)
			now := commandFlags(t)
			for command, flags := range r.Commands {
				for flag := range strings.FieldsSeq(flags) {
					if !slices.Contains(strings.Fields(now[command]), flag) {
						t.Errorf("there is no sayso %s %s", command, flag)
					}
				}
			}
		})
		t.Run(entry.Name()+" data", func(t *testing.T) {
			needsSQLite(t)
			r.isHonouredOn(t, copyOfData(t, dir))
		})
		t.Run(entry.Name()+" backup", func(t *testing.T) {
			needsSQLite(t)
			restored := t.TempDir()
			shellIn(t, restored).prints("restore", dir+"/backup", "--keep-approvals")
			r.withAnyCursors().isHonouredOn(t, restored)
		})
	}
}

// withAnyCursors lets replies have other cursors, as they do after a restore. Those in the requests must still work.
func (r release) withAnyCursors() release {
	cursor := regexp.MustCompile(`("cursor":\s*)"[\w-]+"`)
	r.Exchanges = slices.Clone(r.Exchanges)
	for i, e := range r.Exchanges {
		r.Exchanges[i].Reply = cursor.ReplaceAll(e.Reply, []byte(`$1"`+anyText+`"`))
	}
	return r
}

func (r release) isHonouredOn(t *testing.T, dataDir string) {
	if databaseOf(dataDir) == "" {
		must(0, must(store.Open(t.Context(), store.Source{Dir: dataDir}, secretIn(t, filepath.Join(dataDir, keyring.FileName)), store.Options{}))(t).Close())(t)
		must(0, store.InspectFile(t.Context(), dataDir, func(in *store.FileInspection) error { return in.Check(t.Context()) }))(t)
	}
	rows := rowsIn(t, dataDir)
	for table, had := range r.Rows {
		if rows[table] < had {
			t.Errorf("%s has %d of its %d rows", table, rows[table], had)
		}
	}
	now := r.replay(t, dataDir)
	for i, e := range r.Exchanges {
		if got := now.Exchanges[i]; got.Status != e.Status {
			t.Errorf("%s %s gives %d, and gave %d: %s", e.Request, e.Body, got.Status, e.Status, got.Reply)
		} else if fault := departure("", tree(t, e.Reply), tree(t, got.Reply)); fault != "" {
			t.Errorf("%s%s %s: %s", strings.Join(e.Command, " "), e.Request, e.Body, fault)
		}
	}
	for i, body := range r.Webhooks {
		if fault := departure("", tree(t, body), tree(t, now.Webhooks[i])); fault != "" {
			t.Errorf("webhook %d: %s", i, fault)
		}
	}
}

// replay returns the release with the replies and webhooks of today.
func (r release) replay(t *testing.T, dataDir string) release {
	s, hooks := releaseSite(t, dataDir), newReceiver(t)
	defer func() { s.stop() }()
	s.shell().prints("keys", "update", r.Key.ID, "--webhook-url", hooks.url)
	r.Exchanges = slices.Clone(r.Exchanges)
	makeAll := func(withGate bool) {
		for i := range r.Exchanges {
			if r.Exchanges[i].WithGate == withGate {
				r.Exchanges[i].make(s)
			}
		}
	}
	makeAll(false)
	posts := s.awaitPosts(hooks, len(r.Webhooks))
	s.restartWithShopGate(mailtest.Start(t, mailtest.Options{}).Env()...)
	makeAll(true)
	r.Webhooks = nil
	for _, post := range posts {
		equal(t, signedWith(r.Key.WebhookSecret, post), true)
		r.Webhooks = append(r.Webhooks, jsontext.Value(post.body))
	}
	// Only one request's webhooks keep their order.
	slices.SortStableFunc(r.Webhooks, func(a, b jsontext.Value) int {
		return strings.Compare(tree(t, a).Find("/data/title").Str(), tree(t, b).Find("/data/title").Str())
	})
	return r
}

func (e *exchange) make(s *site) {
	var body string
	if method, target, isHTTP := strings.Cut(e.Request, " "); isHTTP {
		r := s.send(method, target, e.Body, e.Headers...)
		e.Status, body = r.status, strings.TrimPrefix(r.body, "event: message\ndata: ")
		if strings.HasPrefix(r.header.Get("Content-Type"), "text/html") {
			body = anyText
		}
	} else {
		body = s.shell().prints(e.Command...)
	}
	e.Reply = jsontext.Value(body)
	if !e.Reply.IsValid() {
		e.Reply = jsontext.Value(quoted(body))
	}
}

// departure says where a reply no longer gives what the recorded one gave, or returns "".
func departure(at string, recorded, got *jsontree.Value) string {
	switch {
	case recorded.Str() == anyText && got.Is(jsontree.String):
		return ""
	case strings.HasSuffix(at, "/receipt") && got.Is(jsontree.String): // it too may have more fields
		return departure(at+" as signed", signedParts(recorded.Str()), signedParts(got.Str()))
	case recorded.Is(jsontree.Object) && got.Is(jsontree.Object):
		for _, m := range recorded.Members() {
			if fault := departure(jsontree.Pointer(at, m.Key), m.Value, got.Get(m.Key)); fault != "" {
				return fault
			}
		}
		return ""
	case recorded.Is(jsontree.Array) && got.Is(jsontree.Array) && len(recorded.List()) == len(got.List()):
		for i, item := range recorded.List() {
			if fault := departure(jsontree.Pointer(at, strconv.Itoa(i)), item, got.At(i)); fault != "" {
				return fault
			}
		}
		return ""
	case recorded.Equal(got):
		return ""
	}
	return fmt.Sprintf("%q gave [%s], and now gives [%s]", at, recorded.JSON(), got.JSON())
}

// signedParts returns a JWS's header and claims.
func signedParts(compact string) *jsontree.Value {
	parts := &jsontree.Value{Kind: jsontree.Array}
	for _, encoded := range strings.Split(compact+".", ".")[:2] {
		text, _ := base64.RawURLEncoding.DecodeString(encoded)
		parts.Items = append(parts.Items, jsontree.Stored(string(text)))
	}
	return parts
}

func TestADepartureFromARecordedReplyIsNoticed(t *testing.T) {
	recorded := tree(t, []byte(`{"id":"*","items":[{"n":1}]}`))
	for got, want := range map[string]string{
		`{"id":"a","items":[{"n":1,"new":2}],"new":3}`: "",
		`{"items":[{"n":1}]}`:                          `"/id"`,
		`{"id":1,"items":[{"n":1}]}`:                   `"/id"`,
		`{"id":"a","items":[{"n":"1"}]}`:               `"/items/0/n"`,
		`{"id":"a","items":[]}`:                        `"/items"`,
	} {
		at, _, _ := strings.Cut(departure("", recorded, tree(t, []byte(got))), " ")
		equal(t, at, want)
	}
}

func tree(t testing.TB, text []byte) *jsontree.Value {
	t.Helper()
	v, err := jsontree.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func copyOfData(t testing.TB, from string) string {
	to := t.TempDir()
	for _, name := range []string{store.FileName, keyring.FileName} {
		writeFile(t, filepath.Join(to, name), readFile(t, filepath.Join(from, name)))
	}
	return to
}

func migrationSums(t testing.TB) map[string]string {
	sums := map[string]string{}
	const dir = "../store/migrations"
	for _, pattern := range []string{"*.sql", "postgres/*.sql"} {
		for _, name := range must(fs.Glob(os.DirFS(dir), pattern))(t) {
			sums[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, filepath.Join(dir, name)))))
		}
	}
	return sums
}

func rowsIn(t testing.TB, dataDir string) map[string]int {
	db := openRaw(t, dataDir, databaseOf(dataDir))
	defer db.Close()
	rows := map[string]int{}
	for _, table := range db.tables() {
		rows[table] = countRows(t, db, table)
	}
	return rows
}

// commandFlags returns the commands below one, with their flags, as a shell's completion finds them.
func commandFlags(t testing.TB, below ...string) map[string]string {
	offered := func(begun string) []string {
		words, _, _ := strings.Cut(shellIn(t, "data").prints(slices.Concat([]string{"__completeNoDesc"}, below, []string{begun})...), ":")
		return strings.Fields(words)
	}
	all := map[string]string{strings.Join(below, " "): strings.Join(slices.Compact(slices.Sorted(slices.Values(offered("--")))), " ")}
	for _, name := range offered("") {
		if name != "help" && name[0] != '-' {
			maps.Copy(all, commandFlags(t, append(slices.Clone(below), name)...))
		}
	}
	return all
}
