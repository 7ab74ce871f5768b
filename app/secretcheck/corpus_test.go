package secretcheck_test

import (
	"os"
	"path/filepath"
	"testing"

	"sayso/app/secretcheck"
	"sayso/render/schema"
)

func TestCorpus(t *testing.T) { checkSamples(t, "SAYSO_CORPUS") }

func TestRealSchemas(t *testing.T) { checkSamples(t, "SAYSO_REAL_SCHEMAS") }

// checkSamples holds the check to the labels of the schemas in the folder that a variable names.
func checkSamples(t *testing.T, variable string) {
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skip(variable, "is not set")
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
			if found := secretcheck.InSchema(schema.Respelled(sample.Get("schema"))); (found != nil) != secret {
				t.Errorf("asksForSecret is %t, and the check found %v", secret, found)
			}
			if found := secretcheck.InAnswer(sample.Get("answer")); found != nil && !secret {
				t.Errorf("an innocent answer holds %v", found)
			}
		})
	}
}
