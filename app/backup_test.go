package app_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso/app"
	"sayso/app/backup"
	"sayso/app/disk"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
	"sayso/store/storetest"
)

func (s *site) backUp() string {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "it's a 100% backup?")
	contains(s.t, s.shell().prints("backup", file), "checked")
	return file
}

// namesIn lists a directory, hidden files too.
func namesIn(t testing.TB, dir string) string {
	var names []string
	for _, entry := range must(os.ReadDir(dir))(t) {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

// repacked returns a backup whose checksum is right, after change has had its members.
func repacked(t testing.TB, file string, change func(name string, content []byte) (string, []byte)) string {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	from, to := tar.NewReader(must(gzip.NewReader(strings.NewReader(file)))(t)), tar.NewWriter(zipped)
	for header, err := from.Next(); err == nil; header, err = from.Next() {
		name, content := change(header.Name, must(io.ReadAll(from))(t))
		must(0, to.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))(t)
		must(to.Write(content))(t)
	}
	must(0, errors.Join(to.Close(), zipped.Close()))(t)
	return out.String()
}

// unzipped is what a file holds, or nothing if gzip finds fault with it.
func unzipped(t testing.TB, file string) string {
	content, err := io.ReadAll(must(gzip.NewReader(strings.NewReader(file)))(t))
	if err != nil {
		return ""
	}
	return string(content)
}

// spoil overwrites a page in the middle of a database.
func spoil(database []byte) []byte {
	copy(database[5*4096:], bytes.Repeat([]byte{0xff}, 4096))
	return database
}

func TestLinksKeysFilesAndReceiptsSurviveAMove(t *testing.T) {
	s := start(t)
	form, approval := s.create(withFile), s.create(`{"title":"a","approval":{}}`)
	content := strings.Repeat(rand.Text(), 100_000)
	s.sendFile(form.Links[0].URL, decode[wire.File](s.upload(form.Links[0].URL, "a", []byte(content)).is(201))).is(201)
	s.answer(approval.Links[0].URL, approve).is(201)
	receipt, jwks := s.status(approval, "receipt=true").Receipt, s.visit("/.well-known/jwks.json").body

	file := s.backUp()
	equal(t, disk.IsPrivate(must(os.Stat(file))(t)), true)
	equal(t, namesIn(t, filepath.Dir(file)), filepath.Base(file))
	equal(t, must(s.Operator.Audit(t.Context(), operator, wire.AuditInput{}))(t).Entries[0].Target, file)
	late := s.create(`{"title":"after the backup"}`)
	s.stop()

	s.moveToEmpty()
	contains(t, s.shell().prints("restore", file), "Restored")
	if !s.config.SharesDatabase() {
		equal(t, namesIn(t, s.config.DataDir), "sayso.db secret.key")
		for _, name := range []string{"", store.FileName, keyring.FileName} {
			equal(t, disk.IsPrivate(must(os.Stat(filepath.Join(s.config.DataDir, name)))(t)), true)
		}
	}
	s.serve()
	s.answer(form.Links[1].URL, `{"data":{}}`).is(201)
	s.visit(late.Links[0].URL).is(404)
	equal(t, s.visit(s.status(form).Responses[0].Files[0].URL).body == content, true)
	equal(t, s.status(approval, "receipt=true").Receipt+s.visit("/.well-known/jwks.json").body, receipt+jwks)
	entry := must(s.Operator.Audit(t.Context(), operator, wire.AuditInput{}))(t).Entries[0]
	equal(t, entry.Action, "restore")
}

func TestABackupThroughPipesUnderLoadIsOfOneMoment(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":1000000}}`)
	s.answer(c.URL, hello).is(201)
	ctx, stop := context.WithCancel(t.Context())
	answering := background(func() bool {
		for ctx.Err() == nil {
			s.answer(c.URL, hello).is(201)
		}
		return true
	})
	piped := s.shell().prints("backup", "-")
	stop()
	answering()
	lacks(t, namesIn(t, s.config.DataDir), "scratch")
	s.stop()

	s.moveToEmpty()
	sh := s.shell()
	sh.stdin = piped
	sh.prints("restore", "-")
	s.serve()
	status := s.status(c)
	equal(t, len(status.Responses), min(1000, max(1, status.Counts.Answered)))
}

func TestABackupHoldsNothingThatWasErased(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	s.answer(c.Links[0].URL, `{"data":{"answer":"a marker"}}`).is(201)
	ciphertexts := s.seize().Rows
	holdsIt := func() bool {
		unpacked := t.TempDir()
		repacked(t, readFile(t, s.backUp()), func(name string, content []byte) (string, []byte) {
			writeFile(t, filepath.Join(unpacked, name), string(content))
			return name, nil
		})
		seized := storetest.Seize(t, unpacked, secretIn(t, s.config.SecretKeyPath()).Key)
		return strings.Contains(seized.Decrypt(ciphertexts), "a marker")
	}
	equal(t, holdsIt(), true)
	s.close(c, "?erase=true").is(200)
	equal(t, holdsIt(), false)
}

func TestABackupMakesNoFileButItsOwn(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	form := s.create(withFile)
	content := bytes.Repeat([]byte("x"), 3_000_000)
	s.sendFile(form.Links[0].URL, decode[wire.File](s.upload(form.Links[0].URL, "a", content).is(201))).is(201)
	dir, before := t.TempDir(), namesIn(t, s.config.DataDir)
	most := 0
	look := func() {
		equal(t, namesIn(t, s.config.DataDir), before)
		most = max(most, len(must(filepath.Glob(filepath.Join(dir, "*", "*")))(t)))
	}
	progress := func(string) (func(int64, int64), func()) { return func(int64, int64) {}, look }
	must(0, backup.ToStream(t.Context(), app.DataOf(s.config, s.Source()), io.Discard, time.Now(), progress))(t)
	equal(t, most, 0)
	must(0, backup.ToFile(t.Context(), app.DataOf(s.config, s.Source()), filepath.Join(dir, "b"), time.Now(), progress))(t)
	equal(t, most, 1)
}

func TestABackupReplacesOnlyABackup(t *testing.T) {
	s := start(t)
	file := s.backUp()
	first := readFile(t, file)
	s.create(`{"title":"a"}`)
	s.shell().prints("backup", file)
	second := readFile(t, file)
	equal(t, second != first, true)

	secret := filepath.Join(s.config.DataDir, keyring.FileName)
	contains(t, s.shell().complains("backup", secret), "no earlier backup")
	contains(t, s.shell().complains("backup", t.TempDir()), "is a directory")
	contains(t, s.shell().complains("backup", filepath.Join(t.TempDir(), "no", "such")), "can write to")
	empty := t.TempDir()
	contains(t, shellIn(t, empty).complains("backup", file), "no Sayso data in "+empty)
	equal(t, namesIn(t, empty), "")

	// Nor does a backup that is no good take a good one's place.
	s.stop()
	if !s.config.SharesDatabase() {
		database := filepath.Join(s.config.DataDir, store.FileName)
		contains(t, s.shell().complains("backup", database), "no earlier backup")
		writeFile(t, database, string(spoil([]byte(readFile(t, database)))))
		contains(t, s.shell().complains("backup", file), "damaged")
	}
	writeFile(t, secret, strings.Repeat("0", 64))
	contains(t, s.shell().complains("backup", file), "is not the one")
	must(0, os.Remove(secret))(t)
	contains(t, s.shell().complains("backup", file), "no secret.key")
	equal(t, readFile(t, file) == second, true)
	equal(t, namesIn(t, filepath.Dir(file)), filepath.Base(file))
}

func TestAnInterruptLeavesNothing(t *testing.T) {
	s := start(t)
	file := s.backUp()
	// interruptAt ends its context as the nth step begins.
	interruptAt := func(n int) (context.Context, backup.Progress) {
		ctx, cancel := context.WithCancel(t.Context())
		t.Cleanup(cancel)
		return ctx, func(string) (func(int64, int64), func()) {
			n--
			if n < 0 {
				cancel()
			}
			return func(int64, int64) {}, func() {}
		}
	}
	dir := t.TempDir()
	for step := range 3 {
		ctx, progress := interruptAt(step)
		equal(t, errors.Is(backup.ToFile(ctx, app.DataOf(s.config, s.Source()), filepath.Join(dir, "b"), time.Now(), progress), context.Canceled), true)
	}
	restored := backup.Data{Source: store.Source{Dir: filepath.Join(dir, "data")}, SecretPath: filepath.Join(dir, keyring.FileName)}
	for step := range 2 {
		ctx, progress := interruptAt(step)
		equal(t, errors.Is(backup.Restore(ctx, strings.NewReader(readFile(t, file)), restored, progress, nil), context.Canceled), true)
	}
	equal(t, namesIn(t, dir), "")
}

func TestRestoreRefusesADamagedFile(t *testing.T) {
	needsSQLite(t)
	good := readFile(t, start(t).backUp())
	with := func(member string, change func([]byte) []byte) string {
		return repacked(t, good, func(name string, content []byte) (string, []byte) {
			if name == member {
				content = change(content)
			}
			return name, content
		})
	}
	type refusal struct{ file, says string }
	cases := map[string]refusal{
		"text":           {"hello", "damaged"},
		"more after it":  {good + "and more and more", "damaged"},
		"other names":    {repacked(t, good, func(name string, content []byte) (string, []byte) { return "../" + name, content }), "../secret.key"},
		"a spoilt page":  {with(store.FileName, spoil), "database is damaged"},
		"no database":    {with(store.FileName, func([]byte) []byte { return nil }), "damaged"},
		"another secret": {with(keyring.FileName, func([]byte) []byte { return bytes.Repeat([]byte("0"), 64) }), "is not the one"},
		"a later release": {with(store.FileName, func(database []byte) []byte {
			database[60] = 1 // the first byte of user_version
			return database
		}), "upgrade"},
	}
	for at := len(good) - 1; at > 10; at = min(at-1, at*2/3) { // the first ten are gzip's own header
		flipped := []byte(good)
		flipped[at] ^= 0x10
		// A few flips do no harm, as when they only change which zeros are copied.
		if unzipped(t, string(flipped)) != unzipped(t, good) {
			cases[fmt.Sprint("a flipped bit at ", at)] = refusal{string(flipped), "damaged"}
		}
		cases[fmt.Sprint("cut at ", at)] = refusal{good[:at], "damaged"}
	}
	cases["empty"] = refusal{"", "damaged"}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			parent := t.TempDir()
			sh := shellIn(t, filepath.Join(parent, "new", "data"))
			sh.stdin = c.file
			contains(t, sh.complains("restore", "-"), c.says)
			equal(t, namesIn(t, parent), "")
		})
	}
}

func TestRestoreRefusesADirectoryThatHoldsDataOrIsInUse(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	file, c := s.backUp(), s.create(`{"title":"after the backup"}`)
	contains(t, s.shell().complains("restore", file), "is in use")
	s.stop()
	contains(t, s.shell().complains("restore", file), "already holds data")
	s.serve()
	s.visit(c.Links[0].URL).is(200)

	for _, name := range []string{keyring.FileName, store.FileName + "-wal"} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, name), "x")
		contains(t, shellIn(t, dir).complains("restore", file), name)
		equal(t, namesIn(t, dir), name)
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "config.yaml"), "")
	shellIn(t, dir).prints("restore", file)
}

func TestRootLeavesOnlyFilesOfTheDirectorysOwner(t *testing.T) {
	needsSQLite(t)
	if os.Geteuid() != 0 {
		t.Skip("it takes root")
	}
	const service = 64123
	s := start(t)
	file := s.backUp() // where only root can read it
	s.stop()
	dir := must(os.MkdirTemp("", "sayso"))(t) //nolint:usetesting // t.TempDir lies where only root can go
	defer os.RemoveAll(dir)
	must(0, os.Chown(dir, service, service))(t)
	sh := shellIn(t, dir)
	sh.prints("restore", file)
	sh.prints("backup", file)
	sh.prints("backup", "-")
	sh.complains("healthcheck", "--listen", s.address())
	shellIn(t, dir, newPEMFiles(t, "127.0.0.1", day).env()...).doctor(1).has("ok secret").has("fail settings", "tls.cert_file", "permission denied")
	for _, entry := range must(os.ReadDir(dir))(t) {
		equal(t, disk.Owner(must(entry.Info())(t)), service)
	}
}

func TestASecretThatIsLostOrWrongStopsTheStartAndChangesNothing(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	s.stop()
	secret, sh := filepath.Join(s.config.DataDir, keyring.FileName), s.shell("SAYSO_LISTEN=127.0.0.1:0")
	right := readFile(t, secret)
	for content, says := range map[string]string{"": "is damaged", right[:40]: "is damaged", strings.Repeat("0", 64): "is not the one"} {
		writeFile(t, secret, content)
		contains(t, sh.complains("serve"), says)
		equal(t, readFile(t, secret), content)
	}
	must(0, os.Remove(secret))(t)
	contains(t, sh.complains("serve"), "no secret.key")
	lacks(t, namesIn(t, s.config.DataDir), keyring.FileName)

	writeFile(t, secret, "\ufeff"+strings.TrimSpace(right)+"\r\n") // as an editor puts it back
	s.serve()
	s.answer(c.Links[0].URL, hello).is(201)
}
