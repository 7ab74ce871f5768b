package secretcheck_test

import (
	"testing"

	"sayso/app/secretcheck"
	"sayso/render/jsontree"
)

// FuzzChecks holds that no input panics, that no text excuses a field whose
// name asks for a secret, and that each finding points at a value of its own.
func FuzzChecks(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#/$defs/b"},"pin":{"items":[{}]}},"$defs":{"b":{"$id":"b#c","anyOf":[{"$ref":"#"}],"title":"CVV"}}}`)
	f.Add(`{"n":[4242424242424242,"4242 4242 4242 4242",4e15],"k":"-----BEGIN PRIVATE KEY-----"}`)
	f.Add("For the postal order")
	f.Add("Don't send a p@ssw0rd, e.g. this. 暗証番号を入力。Digite a senha!")
	f.Fuzz(func(t *testing.T, input string) {
		secretcheck.InText(input)

		schema := parse(t, `{"properties":{"password":{}}}`)
		schema.Find("/properties/password").Set("description", jsontree.NewString(input))
		if found := secretcheck.InSchema(schema); len(found) != 1 {
			t.Errorf("a password field gave %v", found)
		}

		value, err := jsontree.Parse([]byte(input))
		if err != nil {
			return
		}
		for _, findings := range [][]secretcheck.Finding{secretcheck.InSchema(value), secretcheck.InAnswer(value)} {
			seen := map[string]bool{}
			for _, found := range findings {
				if value.Find(found.Pointer) == nil || found.Kind == "" || seen[found.Pointer] {
					t.Errorf("bad finding %+v among %v", found, findings)
				}
				seen[found.Pointer] = true
			}
		}
	})
}
