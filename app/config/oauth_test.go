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

func TestAnEmptyListOfMetadataHostsIsNone(t *testing.T) {
	for file, want := range map[string]int{
		"": 5, "oauth: {metadata_hosts: }": 5, "oauth: {metadata_hosts: [agents.example]}": 1,
		"oauth: {metadata_hosts: off}": 0, "oauth: {metadata_hosts: []}": 0, "oauth: {metadata_hosts: ''}": 0,
	} {
		loaded, err := load(t, file)
		if got := len(loaded.OAuth.MetadataHosts); err != nil || got != want {
			t.Errorf("%s: got %d hosts, %v", file, got, err)
		}
	}
}
