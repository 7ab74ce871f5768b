package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/app/wire"
)

// savedAs writes a file into a folder of its own, and returns its path.
func savedAs(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(content), 0o600))(t)
	return path
}

// eachBackend runs a test with sayso ask on the data directory, and through --url.
func eachBackend(t *testing.T, test func(t *testing.T, s *site, sh shell, ask []string)) {
	t.Run("local", func(t *testing.T) {
		s := start(t)
		test(t, s, s.shell(), []string{"ask", "Pay?"})
	})
	t.Run("remote", func(t *testing.T) {
		s := start(t)
		test(t, s, shellIn(t, t.TempDir(), "SAYSO_API_KEY="+s.key.Key), []string{"ask", "Pay?", "--url", s.url})
	})
}

func TestAskAttachesFiles(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *site, sh shell, ask []string) {
		names := []string{"März, 100% final.bin", "stdin.txt"}
		contents := []string{strings.Repeat("\x00large", 300_000), "\xef\xbb\xbfpiped\r\n"}
		sh.stdin = contents[1]
		printed := sh.prints(append(ask, "--attach", savedAs(t, names[0], contents[0]), "--attach", "-")...)

		var status wire.Status
		must(0, json.Unmarshal([]byte(printed), &status))(t)
		equal(t, len(status.Attachments), 2)
		for i, a := range status.Attachments {
			equal(t, a.Name, names[i])
			equal(t, hashOf(s.visit(a.URL).is(200).body), hashOf(contents[i]))
		}
	})
}

func TestAskNamesTheFileThatItCannotAttach(t *testing.T) {
	eachBackend(t, func(t *testing.T, _ *site, sh shell, ask []string) {
		fine := savedAs(t, "fine.txt", "a")
		for path, want := range map[string]string{
			fine + ".gone":              "fine.txt.gone",
			filepath.Dir(fine):          filepath.Dir(fine),
			savedAs(t, "empty.txt", ""): "empty.txt is empty",
			savedAs(t, "large.txt", strings.Repeat("a", 10_000_001)):     "large.txt is larger than the limit of 10 MB",
			savedAs(t, "steps.txt", "Hello.\nEnter your password here."): "steps.txt: See line 2 of the file. This asks for a password",
		} {
			complaint := sh.complains(append(ask, "--attach", fine, "--attach", path)...)
			contains(t, complaint, "sayso: --attach")
			contains(t, complaint, want)
		}
		contains(t, sh.complains(append(ask, slices.Repeat([]string{"--attach", fine}, 11)...)...), "the limit is 10")
		sh.stdin = `{"type":"string"}`
		contains(t, sh.complains(append(ask, "--schema", "-", "--attach", "-")...), "stdin can be read only once")
	})
}

func TestVerifyHoldsFilesToTheReceipt(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(attaching(`"approval":{"verify":"email"},`+approvers(1)+",", inText("migrate.sql", "up"), inText("undo.sql", "down")))
	s.confirm(server, approver, c.Links[0].URL, approve).is(201)
	verify := func(files ...string) []string {
		args := []string{
			"verify", savedAs(t, "receipt.jws", s.status(c, "receipt=true").Receipt),
			"--jwks", savedAs(t, "jwks.json", s.visit("/.well-known/jwks.json").body), "--approver", approver,
		}
		for _, file := range files {
			args = append(args, "--attachment", file)
		}
		return args
	}
	sh, migrate := s.shell(), savedAs(t, "migrate.sql", "up")

	equal(t, sh.tells(verify(migrate, savedAs(t, "undo (1).sql", "down"))...), "")
	equal(t, sh.tells(verify(migrate)...), "The approval came with \"undo.sql\", which no --attachment has checked.\n")
	contains(t, sh.complains(verify(migrate, savedAs(t, "undo.sql", "down\n"))...), `is not the "undo.sql" that was approved`)
	contains(t, sh.complains(verify(savedAs(t, "migrate.sql", "down"))...), `is not the "migrate.sql" that was approved`)
	contains(t, sh.complains(verify(savedAs(t, "drop.sql", "drop"))...), "drop.sql was not approved")
	contains(t, sh.complains(verify(migrate+".gone")...), "--attachment: ")
}
