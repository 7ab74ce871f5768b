package secretcheck_test

import (
	"os"
	"path/filepath"
	"testing"

	"sayso/app/secretcheck"
)

func TestCorpus(t *testing.T) {
	folder := os.Getenv("SAYSO_CORPUS")
	if folder == "" {
		t.Skip("SAYSO_CORPUS is not set")
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no schemas in %s (error: %v)", folder, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file) //nolint:gosec // whoever runs the test names the folder
			if err != nil {
				t.Fatal(err)
			}
			sample := parse(t, string(data))
			secret := sample.Get("asksForSecret").True()
			if found := secretcheck.InSchema(sample.Get("schema")); (found != nil) != secret {
				t.Errorf("asksForSecret is %t, and the check found %v", secret, found)
			}
			if found := secretcheck.InAnswer(sample.Get("answer")); found != nil && !secret {
				t.Errorf("an innocent answer holds %v", found)
			}
		})
	}
}
