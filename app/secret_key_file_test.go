package app_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso/app/disk"
	"sayso/app/keyring"
	"sayso/store"
)

func secretAt(path string) string { return "SAYSO_SECRET_KEY_FILE=" + path }

func TestABackupLeavesOutASecretThatIsKeptApart(t *testing.T) {
	needsSQLite(t)
	dir, path := t.TempDir(), filepath.Join(t.TempDir(), "secret")
	secret := shellIn(t, dir).prints("secret-key")
	equal(t, shellIn(t, dir).prints("secret-key") != secret, true)
	equal(t, namesIn(t, dir), "")
	writeFile(t, path, secret)
	s := serveOn(t, dir, secretAt(path))
	equal(t, readFile(t, path), secret)
	lacks(t, namesIn(t, dir), keyring.FileName)

	sh, file := s.shell(secretAt(path)), filepath.Join(t.TempDir(), "backup")
	for range 2 { // it replaces its own kind too
		contains(t, sh.prints("backup", file), "leaves out secret.key")
	}
	piped, said := sh.exits(0, "backup", "-")
	contains(t, said, "keep a copy of "+path)
	for _, backup := range []string{readFile(t, file), piped} {
		contains(t, unzipped(t, backup), store.FileName)
		lacks(t, unzipped(t, backup), strings.TrimSpace(secret))
	}
	contains(t, s.shell().complains("backup", file), "or set secret_key_file")
}

func TestRestoreFindsTheSecretAndReplacesNoOther(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	c := s.create(`{"title":"a"}`)
	original := filepath.Join(s.config.DataDir, keyring.FileName)
	right, another := readFile(t, original), keyring.NewSecret()
	without := filepath.Join(t.TempDir(), "backup")
	s.shell(secretAt(original)).prints("backup", without)
	with := s.backUp()
	s.stop()
	bare := filepath.Join(s.config.DataDir, store.FileName)

	for name, k := range map[string]struct{ file, present, refusal string }{
		"a backup with it":                {with, "", ""},
		"a backup with it, and the same":  {with, right, ""},
		"a backup with it, and another":   {with, another, "move that file away"},
		"a backup without":                {without, "", "the file holds no secret.key"},
		"a backup without, and the right": {without, right, ""},
		"a backup without, and another":   {without, another, "is not the one"},
		"a database":                      {bare, "", "the file holds no secret.key"},
		"a database, and the right":       {bare, right, ""},
		"a database, and another":         {bare, another, "is not the one"},
	} {
		for _, place := range []string{"in the data directory", "apart"} {
			t.Run(name+" "+place, func(t *testing.T) {
				dir := t.TempDir()
				path, env := filepath.Join(dir, keyring.FileName), []string{}
				if place == "apart" {
					path = filepath.Join(t.TempDir(), "secret")
					env = append(env, secretAt(path))
				}
				if k.present != "" {
					writeFile(t, path, k.present)
				}
				sh := shellIn(t, dir, env...)
				if k.refusal != "" {
					before := namesIn(t, dir)
					complaint := sh.complains("restore", k.file)
					contains(t, complaint, k.refusal)
					contains(t, complaint, path)
					equal(t, namesIn(t, dir), before)
					left, _ := os.ReadFile(path)
					equal(t, string(left), k.present)
					return
				}
				sh.prints("restore", k.file)
				equal(t, readFile(t, path), right)
				equal(t, k.present != "" || disk.IsPrivate(must(os.Stat(path))(t)), true)
				equal(t, strings.Contains(namesIn(t, dir), keyring.FileName), place != "apart")
				serveOn(t, dir, env...).answer(c.Links[0].URL, hello).is(201)
			})
		}
	}
	nowhere := secretAt(filepath.Join(t.TempDir(), "no", "such"))
	contains(t, shellIn(t, t.TempDir(), nowhere).complains("restore", with), "put it there yourself")
}

func TestABareDatabaseIsRestoredOnlyIfItIsWhole(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	c := s.create(`{"title":"a","approval":{}}`)
	s.clock.Advance(3 * time.Hour)
	s.answer(s.create(openToAll).URL, hello).is(201)
	bare, secret := filepath.Join(s.config.DataDir, store.FileName), secretAt(filepath.Join(s.config.DataDir, keyring.FileName))
	s.stop()
	sh, whole := shellIn(t, t.TempDir(), secret), readFile(t, bare)

	other := filepath.Join(t.TempDir(), "other.db")
	writeFile(t, other, whole[:len(whole)-4096])
	contains(t, sh.complains("restore", other), "damaged")
	writeFile(t, other, whole)
	writeFile(t, other+"-wal", "later writes")
	contains(t, sh.complains("restore", other), "is not the whole database")

	foreign := filepath.Join(t.TempDir(), "foreign.db")
	db := must(sql.Open("sqlite", foreign))(t)
	must(db.ExecContext(t.Context(), `CREATE TABLE t (x); PRAGMA user_version = 1`))(t)
	must(0, db.Close())(t)
	contains(t, sh.complains("restore", foreign), "no database of Sayso's")

	sh.stdin = whole
	sh.prints("restore", "-")
	contains(t, sh.prints("audit"), "a database whose last entry is of 2027-03-01T15:00:00Z")
	contains(t, sh.prints("requests", "show", c.RequestID), "closed")
}

func TestANewDataDirectoryTakesASecretFromAFolderThatItCannotWriteTo(t *testing.T) {
	needsSQLite(t)
	folder := t.TempDir()
	secret := filepath.Join(folder, "secret.key")
	sh := shellIn(t, filepath.Join(t.TempDir(), "data"), "SAYSO_SECRET_KEY_FILE="+secret)
	writeFile(t, secret, sh.prints("secret-key"))
	untouched := time.Unix(1, 0) // root may write anywhere, so the test goes by the folder's time
	must(0, os.Chtimes(folder, untouched, untouched))(t)
	sh.prints("keys", "create", "a")
	equal(t, must(os.Stat(folder))(t).ModTime().Equal(untouched), true)

	nowhere := shellIn(t, filepath.Join(t.TempDir(), "data"), "SAYSO_SECRET_KEY_FILE="+filepath.Join(folder, "no", "secret.key"))
	contains(t, nowhere.complains("keys", "create", "a"), "secret_key_file: there is no")
}

func TestDoctorWarnsOfASecretThatWasCopiedAndNotMoved(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	copied := filepath.Join(t.TempDir(), "secret.key")
	writeFile(t, copied, readFile(t, s.config.SecretKeyPath()))
	contains(t, s.shell("SAYSO_SECRET_KEY_FILE="+copied).prints("doctor"), "is still there")
	lacks(t, s.shell("SAYSO_SECRET_KEY_FILE="+s.config.SecretKeyPath()).prints("doctor"), "is still there")
}
