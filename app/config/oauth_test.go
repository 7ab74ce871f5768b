package config

import "testing"

func TestARedirectHostIsANameOrAProgramsOwnURI(t *testing.T) {
	for text, want := range map[string]bool{
		"agents.example": true, "desk://agent/callback": true, "com.example.desk://callback": true,
		"https://agents.example/cb": false, "JavaScript://a/%0Aalert(1)": false, "file://host/a": false, "desk://": false, "desk://*": false,
		"desk://agent/cb#a": false, "desk:": false, "://agent": false,
	} {
		if _, err := parseRedirectHost(text); (err == nil) != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
