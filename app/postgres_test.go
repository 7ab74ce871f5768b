package app_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"sayso/app/cli"
	"sayso/app/keyring"
	"sayso/store/postgrestest"
)

func databaseAt(url string) string { return "SAYSO_DATABASE_URL=" + url }

// networkTo returns a way to the site's database that a test can cut.
func (s *site) networkTo() *postgrestest.Network {
	network := must(postgrestest.NewNetwork(s.config.DatabaseURL.Text, 0))(s.t)
	s.t.Cleanup(network.Close)
	return network
}

func secretFile(t testing.TB, secret string) string {
	path := filepath.Join(t.TempDir(), keyring.FileName)
	writeFile(t, path, secret)
	return path
}

func TestDoctorOnPostgres(t *testing.T) {
	s := startOnPostgres(t)
	sound := s.shell().doctor(0).has("ok database", "PostgreSQL", "version").has("warn database", "fsync off")
	sound.has("ok secret").has("ok jobs").has("ok server", "nodes that serve: 1", "runs the jobs").has("ok base_url", "one of the nodes")
	lacks(t, fmt.Sprint(sound.lines), "data directory")

	network := s.networkTo()
	network.Set(postgrestest.Down)
	away := s.shell(databaseAt(network.URL)).doctor(1).has("fail database", "See that PostgreSQL runs").has("skip server")
	lacks(t, fmt.Sprint(away.lines), "no node serves")

	empty := postgrestest.EmptyDatabase(t)
	s.shell(databaseAt(empty)).doctor(1).has("fail database", "no Sayso data", "sayso restore")
	unchanged := openRaw(t, "", empty)
	defer unchanged.Close()
	equal(t, len(unchanged.tables()), 0)

	s.shell(secretAt(secretFile(t, keyring.NewSecret()))).doctor(1).has("ok database").has("fail secret", "is not the one")
	s.shell("SAYSO_BASE_URL=http://localhost:0").doctor(1).has("fail base_url", s.url, "same settings")

	s.stop()
	s.shell().doctor(1).has("ok database").has("fail server", "no node serves")
	s.config.BaseURL = startOnPostgres(t).url
	s.serve()
	s.shell().doctor(1).has("ok server").has("fail base_url", "reaches another Sayso", "load balancer")
}

func TestOnlyTheNodeThatRunsTheJobsShowsTheFiguresOfTheRows(t *testing.T) {
	first := startOnPostgres(t, withMetrics)
	second := serveOn(t, first.config.DataDir, withMetrics).as(first.key)
	second.answer(second.create(`{"title":"a"}`).Links[0].URL, hello).is(201)
	first.eventually("both nodes", func() bool { return first.scrape().of("sayso_nodes") == 2 })
	first.scrape().shows(map[string]float64{"sayso_runs_jobs": 1, "sayso_responses_total": 1, `sayso_requests_created_total{mode="form"}`: 1})
	equal(t, first.scrape().of("sayso_database_size_bytes") > 0, true)
	lacks(t, first.scrape().text, `route="POST /v1/requests"`)
	lacks(t, first.scrape().text, "sayso_disk_free_bytes")

	other := second.scrape()
	other.shows(map[string]float64{"sayso_runs_jobs": 0, "sayso_database_up": 1, `sayso_http_requests_total{route="POST /v1/requests",status="201"}`: 1})
	for _, series := range []string{"sayso_responses_total", "sayso_requests_", "sayso_queue_", "sayso_deliveries_", "sayso_nodes", "sayso_database_size_bytes"} {
		lacks(t, other.text, series)
	}

	first.stop()
	second.eventually("the other's turn", func() bool { return second.scrape().of("sayso_runs_jobs") == 1 })
	second.scrape().shows(map[string]float64{"sayso_nodes": 1, "sayso_responses_total": 1})
}

func TestPurgingAndShrinkingOnPostgres(t *testing.T) {
	s := startOnPostgres(t)
	db, kept := s.anotherProcess(), s.answered("")
	c := s.create(`{"title":"zqtitle","schema":{"properties":{"file":{"type":"string","format":"binary"}}}}`)
	s.upload(c.Links[0].URL, "ballast", make([]byte, 5_000_000)).is(201)
	s.close(c, "?erase=true").is(200)
	keysFile := func() string { return queryRows(t, db, `SELECT pg_relation_filenode('slots')`)[0] }
	before := keysFile()
	contains(t, s.shell().prints("purge"), "PostgreSQL may still have the keys to deleted data in its WAL")
	equal(t, keysFile() != before, true)
	equal(t, s.lacksMarker("zqtitle"), true)
	equal(t, s.holdsChunks(), false)

	complaint := s.shell().complains("purge", "--shrink")
	contains(t, complaint, "Nothing was changed")
	lacks(t, complaint, s.config.DataDir)
	s.stop()
	const large = `pg_class WHERE relname = 'chunks' AND pg_total_relation_size(oid) > 5000000`
	equal(t, countRows(t, db, large), 1)
	contains(t, s.shell().tells("purge", "--shrink"), "The database went from ")
	equal(t, countRows(t, db, large), 0)
	s.serve()
	equal(t, len(s.status(kept).Responses), 1)
}

func TestTheSettingsForPostgresSayWhatIsWrong(t *testing.T) {
	const nowhere, baseURL = "postgres://sayso:hushhush@127.0.0.1:0/sayso", "SAYSO_BASE_URL=https://ask.example.org"
	dir := t.TempDir()
	secret, missing, faulty := secretAt(secretFile(t, keyring.NewSecret())), filepath.Join(dir, "none"), secretFile(t, "sayso:hushhush@127.0.0.1\n")
	for says, env := range map[string][]string{
		"needs secret_key_file":                      {databaseAt(nowhere), baseURL},
		"needs base_url":                             {databaseAt(nowhere), secret},
		"not both":                                   {databaseAt(nowhere), "SAYSO_DATABASE_URL_FILE=" + faulty, secret, baseURL},
		"cannot be used with PostgreSQL":             {databaseAt(nowhere), "SAYSO_TLS_ACME_EMAIL=ava@example.org", secret, baseURL},
		"database_url: it is no PostgreSQL URL":      {databaseAt("host=127.0.0.1 port=1 password=hushhush"), secret, baseURL},
		"Percent-encode":                             {databaseAt("postgres://sayso:hushhush%zz@127.0.0.1:0/sayso"), secret, baseURL},
		"database_url_file: it is no PostgreSQL URL": {"SAYSO_DATABASE_URL_FILE=" + faulty, secret, baseURL},
		"database_url_file: cannot read the file":    {"SAYSO_DATABASE_URL_FILE=" + missing, secret, baseURL},
	} {
		complaint := shellIn(t, dir, env...).complains("keys", "list")
		contains(t, complaint, says)
		lacks(t, complaint, "hushhush")
	}
	equal(t, namesIn(t, dir), "")
}

func TestAskingWhileNoNodeServesAdvisesOnlyToStartOne(t *testing.T) {
	s := startOnPostgres(t)
	s.stop()
	contains(t, s.shell().tells("ask", "Lunch?"), "Nothing serves the links just now: run sayso serve.")
}

func TestTheDatabasesURLCanBeInAFile(t *testing.T) {
	s := startOnPostgres(t)
	file := secretFile(t, s.config.DatabaseURL.Text+"\n")
	sh := shellIn(t, t.TempDir(), "SAYSO_DATABASE_URL_FILE="+file, secretAt(s.config.SecretKeyFile), "SAYSO_BASE_URL="+s.url)
	contains(t, sh.prints("keys", "list"), s.key.ID)
}

func TestANodeWithAnotherSecretOrNoneRefusesToStart(t *testing.T) {
	s := startOnPostgres(t)
	c := s.create(`{"title":"a"}`)
	const anyPort = "SAYSO_LISTEN=127.0.0.1:0"
	another, missing := secretFile(t, keyring.NewSecret()), filepath.Join(t.TempDir(), keyring.FileName)
	complaint := s.shell(anyPort, secretAt(another)).complains("serve")
	contains(t, complaint, "is not the one")
	contains(t, complaint, another)
	contains(t, s.shell(anyPort, secretAt(missing)).complains("serve"), missing)
	s.answer(c.Links[0].URL, hello).is(201)

	// Nor does the first node make one, which the others would lack.
	contains(t, s.shell(anyPort, secretAt(missing), databaseAt(postgrestest.EmptyDatabase(t))).complains("serve"), "give every node the same")
	equal(t, namesIn(t, filepath.Dir(missing)), "")
}

func TestNoLogOrMessageShowsTheDatabasesPassword(t *testing.T) {
	direct := startOnPostgres(t)
	file, network := direct.backUp(), direct.networkTo()
	direct.stop()
	s := serveOn(t, direct.dirWithItsSecret(network.URL), withMetrics).as(direct.key)
	location := must(url.Parse(network.URL))(t)
	password, _ := location.User.Password()
	var said strings.Builder
	tryCommands := func(sh shell) {
		for _, command := range []string{"doctor", "doctor --json", "keys list", "purge", "purge --shrink", "backup -", "restore -"} {
			process := cli.Process{Args: strings.Fields(command), Env: sh.env, Stdin: strings.NewReader(readFile(t, file)), Stdout: &said, Stderr: &said, Clock: sh.clock}
			cli.Run(t.Context(), process)
		}
	}
	const verbose = "SAYSO_LOG_LEVEL=debug"
	tryCommands(s.shell(verbose))
	said.WriteString(s.console().get("").is(200).body)
	tryCommands(s.shell(verbose, databaseAt(strings.Replace(network.URL, password, password+"x", 1))))
	contains(t, said.String(), "password authentication failed")
	tryCommands(s.shell(verbose, databaseAt(strings.Replace(network.URL, location.Path, "/none", 1))))
	contains(t, said.String(), "does not exist")

	network.Set(postgrestest.Down)
	tryCommands(s.shell(verbose))
	said.WriteString(s.shell(verbose, "SAYSO_LISTEN=127.0.0.1:0").complains("serve"))
	said.WriteString(s.api("POST", "/v1/requests", `{"title":"a"}`).body)
	said.WriteString(s.readyASecondLater().is(503).body)
	said.WriteString(s.scrape().text)
	contains(t, s.log.String(), "level=WARN")
	lacks(t, said.String()+s.log.String(), password)
}
