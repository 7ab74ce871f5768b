package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestAGeneratedTypeScriptClientRefusesMisspeltValues(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"openapi.json": serve(t).call(http.MethodGet, "/openapi.json", ""),
		"client.ts":    must(os.ReadFile("testdata/generated-client.ts")),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"node_modules/openapi-typescript/bin/cli.js", filepath.Join(dir, "openapi.json"), "--output", filepath.Join(dir, "sayso.d.ts")},
		{"node_modules/typescript/bin/tsc", "--strict", "--noEmit", "--target", "es2022", "--lib", "es2022", "--module", "preserve", "--typeRoots", dir, filepath.Join(dir, "client.ts")},
	} {
		out, err := nodeCommand(t, "openapi-typescript", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
	}
}
