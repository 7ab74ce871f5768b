package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sayso/app/keyring"
	"sayso/app/wire"
)

// sayso is the binary on a data directory of its own, with a key. Rate limits are off.
type sayso struct {
	*process
	binary, home, key string
	// settings are further ones, as in the environment.
	settings []string
	// databaseURL is empty on SQLite.
	databaseURL string
}

func (b *bench) startSayso(ctx context.Context) (*sayso, error) {
	if b.postgres == nil {
		return b.startBinary(ctx, b.binary)
	}
	url, err := b.newDatabase()
	if err != nil {
		return nil, err
	}
	return b.startOnPostgres(ctx, url)
}

func (b *bench) startBinary(ctx context.Context, binary string, settings ...string) (*sayso, error) {
	home, err := os.MkdirTemp(b.dir, "home-")
	if err != nil {
		return nil, err
	}
	s := &sayso{binary: binary, home: home, settings: settings}
	var key wire.Key
	output, err := s.output(ctx, "keys", "create", "bench", "--json")
	if err == nil {
		err = json.Unmarshal(output, &key)
	}
	if err != nil {
		return nil, err
	}
	s.key = key.Key
	return s, s.restart(ctx)
}

func (s *sayso) restart(ctx context.Context) error {
	if s.process != nil {
		s.stop()
	}
	p, err := listening(s.command(ctx, "serve"), filepath.Join(s.home, "serve.log"))
	if err == nil {
		s.process = p
	}
	return err
}

func (s *sayso) close() {
	s.stop()
	_ = os.RemoveAll(s.home) // to free the disk early; the run's end reports a failure
}

func (s *sayso) dataDir() string { return filepath.Join(s.home, "data") }

// secretPath is in the run's directory on PostgreSQL, where all nodes find it.
func (s *sayso) secretPath() string {
	if s.databaseURL != "" {
		return filepath.Join(filepath.Dir(s.home), keyring.FileName)
	}
	return filepath.Join(s.dataDir(), keyring.FileName)
}

func (s *sayso) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Env = []string{
		"HOME=" + s.home, "SAYSO_CONFIG=" + os.DevNull, "SAYSO_DATA_DIR=" + s.dataDir(), "SAYSO_LISTEN=127.0.0.1:0",
		"SAYSO_LIMITS_ENABLED=false", "SAYSO_WEBHOOKS_ALLOW_CIDRS=127.0.0.1/32",
	}
	cmd.Env = append(cmd.Env, s.settings...)
	return cmd
}

func (s *sayso) output(ctx context.Context, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd := s.command(ctx, args...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("sayso %s: %w: %s", strings.Join(args, " "), err, &complaint)
	}
	return output, nil
}

const sendsJSON = "Content-Type: application/json"

func (s *sayso) get(path string) call {
	return newCall(http.StatusOK, http.MethodGet, path, "", "Authorization: Bearer "+s.key)
}

// fiveFields is the form that all rows use. Its %s sets one schema apart from others.
const fiveFields = `{"type":"object","description":"Desk order %s","required":["name","email","size"],"properties":{
	"name":{"type":"string","title":"Your name","maxLength":100},"email":{"type":"string","format":"email"},
	"size":{"enum":["small","medium","large"]},"quantity":{"type":"integer","minimum":1,"maximum":50},
	"notes":{"type":"string","description":"Anything that we should know","maxLength":2000}}}`

const openLink = `,"audience":{"kind":"open","maxSubmissions":1000000}`

// creation makes a request. more is further fields of its body, each after a comma.
func (s *sayso) creation(variant, more string) call {
	body := `{"title":"Which desk would you like?","schema":` + fmt.Sprintf(fiveFields, variant) + more + `}`
	return newCall(http.StatusCreated, http.MethodPost, "/v1/requests", body, sendsJSON, "Authorization: Bearer "+s.key)
}

// request is one that has been made, with its open link or its one recipient's.
type request struct{ id, link string }

func (r request) path(rest string) string { return "/v1/requests/" + r.id + rest }

func (s *sayso) create(more string) (request, error) { return s.createBy(s.creation("form", more)) }

func (s *sayso) createBy(creation call) (request, error) {
	var body bytes.Buffer
	var created wire.Created
	err := s.once(creation, &body)
	if err == nil {
		err = json.Unmarshal(body.Bytes(), &created)
	}
	if len(created.Links) > 0 {
		created.URL = created.Links[0].URL
	}
	_, token, _ := strings.Cut(created.URL, "/r/")
	return request{created.RequestID, "/r/" + token}, err
}

func (s *sayso) createMany(n int, creation call) (requests []request, err error) {
	requests = make([]request, n)
	for i := range requests {
		requests[i], err = s.createBy(creation)
		if err != nil {
			return nil, err
		}
	}
	return requests, nil
}

// notes fills an answer up to a size.
func notes(size int) string {
	const sentence, otherFields = "It goes to the 3rd floor, room 12, by the window; please ring Kim before you come. ", 90
	return strings.Repeat(sentence, 1+size/len(sentence))[:size-otherFields] + "."
}

func answerData(size int) string {
	return `{"name":"Jordan Lee","email":"jordan@example.com","size":"small","quantity":2,"notes":"` + notes(size) + `"}`
}

const kilobyte = 1000

// answer sends a 1 KB answer as JSON.
func (r request) answer() call {
	return newCall(http.StatusCreated, http.MethodPost, r.link, `{"data":`+answerData(kilobyte)+`}`, sendsJSON)
}

func (r request) visit() call {
	return newCall(http.StatusOK, http.MethodGet, r.link, "", "Accept: text/html", "Accept-Encoding: gzip", "Accept-Language: en-GB,en;q=0.9")
}

// post sends the same answer as a browser does from the link's page.
func (r request) post(page []byte) (call, error) {
	typed := []string{"Jordan Lee", "jordan@example.com", "", "2", notes(kilobyte)}
	form := url.Values{"nonce": {unique}, "revision": {"1"}, "zone": {"Europe/Paris"}, "drawn-zone": {""}}
	var names []string
	for _, input := range regexp.MustCompile(`name="(f_[^"]+)"(?: value="([^"]*)")?`).FindAllStringSubmatch(string(page), -1) {
		if name := input[1]; !slices.Contains(names, name) && len(names) < len(typed) {
			form.Set(name, typed[len(names)]+input[2]) // the first of the options, where there are some
			names = append(names, name)
		}
	}
	if len(names) < len(typed) {
		return call{}, fmt.Errorf("the page has the inputs %q, not five", names)
	}
	return newCall(http.StatusOK, http.MethodPost, r.link, form.Encode(), "Content-Type: application/x-www-form-urlencoded"), nil
}
