package config

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheKubernetesManifestsGiveSettingsThatLoad(t *testing.T) {
	variable := regexp.MustCompile(`\{name: (SAYSO_\w+), value: "?([^"}]+)"?\}`)
	for name, shared := range map[string]bool{"sqlite.yaml": false, "postgresql.yaml": true} {
		manifest, err := os.ReadFile(filepath.Join("../../assets/deploy/kubernetes", name))
		if err != nil {
			t.Fatal(err)
		}
		var env []string
		for _, found := range variable.FindAllStringSubmatch(string(manifest), -1) {
			env = append(env, found[1]+"="+found[2])
		}
		c, err := load(t, "", env...)
		if err != nil || len(c.Warnings) > 0 || c.BaseURL == "" || c.SharesDatabase() != shared {
			t.Errorf("%s gives %v: %v, %v", name, env, err, c.Warnings)
		}
	}
}
