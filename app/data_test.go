package app_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"sayso/app"
	"sayso/app/keyring"
)

func (s *site) openError(create bool) string {
	s.t.Helper()
	a, err := app.Open(s.t.Context(), s.config, app.Options{Create: create, Clock: s.clock, Log: slog.New(slog.DiscardHandler)})
	if err == nil {
		defer a.Close()
		s.t.Fatal("it opened")
	}
	return err.Error()
}

func TestFilesArePrivateAndLinksSurviveARestart(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	for _, path := range append(must(filepath.Glob(s.config.DataDir+"/*"))(t), s.config.DataDir) {
		if mode := must(os.Stat(path))(t).Mode(); mode.Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %s", path, mode)
		}
	}
	s.stop()
	s.serve()
	equal(t, s.status(c).Pending[0].URL, c.Links[0].URL)
	s.answer(c.Links[0].URL, hello).is(201)
}

func TestStartingSaysWhatToDo(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	second := s.open()
	defer second.Close()
	contains(t, second.Serve(t.Context(), nil).Error(), "another sayso serve")

	busy := *s
	busy.configure("SAYSO_DATA_DIR="+t.TempDir(), "SAYSO_LISTEN="+s.url[len("http://"):])
	contains(t, busy.openError(false), "no Sayso data in "+busy.config.DataDir)
	third := busy.open()
	defer third.Close()
	contains(t, third.Serve(t.Context(), nil).Error(), "SAYSO_LISTEN")

	s.stop()
	secret := filepath.Join(s.config.DataDir, keyring.FileName)
	must(0, os.Remove(secret))(t)
	contains(t, s.openError(true), "no secret.key")
	must(0, keyring.Create(secret))(t)
	contains(t, s.openError(true), "is not the one")

	s.config.DataDir = filepath.Join(secret, "below a file")
	contains(t, s.openError(true), "SAYSO_DATA_DIR")
}
