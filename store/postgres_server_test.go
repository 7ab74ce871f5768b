package store

import (
	"strings"
	"testing"
)

func TestAURLIsRefusedIfItsPasswordWouldBeTakenForAName(t *testing.T) {
	for _, password := range []string{"/hunter2", "12/hunter2", "a@hunter2", "a@b/hunter2", "a@b?hunter2=", "/?hunter2="} {
		url := "postgres://sayso:" + password + "@db.example.org/sayso"
		if name := (Source{URL: url}).String(); CheckURL(url) == nil || strings.Contains(name, "hunter2") {
			t.Errorf("with %s it is %s", password, name)
		}
	}
	for _, url := range []string{"postgres://sayso:a%40b%2F@db1,db2/sayso", "postgres://db/sayso", "postgres:///sayso?host=db&user=kim%40acme"} {
		succeeds(t, CheckURL(url))
	}
}
