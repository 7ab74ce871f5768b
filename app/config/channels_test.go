package config

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var signingSecret = "whsec_" + strings.Repeat("A", 32)

func TestChannelsFromTheFileAndTheEnvironmentAreTheSame(t *testing.T) {
	fromFile, err := load(t, `
channels:
  slack:      {token_file: ~/slack}
  mattermost: {url: "https://Chat.example.org/", token: abc}
  teams:      {url: "https://flow.example.org/run?a=1,2&sig=x"}
  ntfy:
    url: http://10.0.0.1:8080
    topics:
      Kim@Acme.example: Kim
      "Bo <a=b@acme.example>": 123
  webhook:    {url: "https://sms.example.org/in/?key=x", secret: `+signingSecret+`}`)
	c := fromFile.Channels
	if err != nil || !slices.Equal(c.Names(), []string{"slack", "mattermost", "teams", "ntfy", "bridge"}) || c.Slack.Secret.File != filepath.Join("/home/ava", "slack") ||
		c.Mattermost.URL != "https://chat.example.org" || !maps.Equal(c.Topics, map[string]string{"kim@acme.example": "Kim", "a=b@acme.example": "123"}) {
		t.Fatalf("got %+v, %v", c, err)
	}
	fromEnv, err := load(t, "", "SAYSO_CHANNELS_SLACK_TOKEN_FILE=~/slack", "SAYSO_CHANNELS_MATTERMOST_URL=https://chat.example.org", "SAYSO_CHANNELS_MATTERMOST_TOKEN=abc",
		"SAYSO_CHANNELS_TEAMS_URL=https://flow.example.org/run?a=1,2&sig=x", "SAYSO_CHANNELS_NTFY_URL=http://10.0.0.1:8080",
		"SAYSO_CHANNELS_NTFY_TOPICS=kim@acme.example: Kim, a=b@acme.example = 123,", "SAYSO_CHANNELS_WEBHOOK_URL=https://sms.example.org/in/?key=x", "SAYSO_CHANNELS_WEBHOOK_SECRET="+signingSecret)
	if err != nil || !reflect.DeepEqual(fromEnv.Channels, c) {
		t.Errorf("got %+v, %v", fromEnv.Channels, err)
	}
}

func TestAFaultyChannelIsNamedWithoutItsSecret(t *testing.T) {
	const ntfy = "ntfy: {url: 'https://ntfy.example.org', topics: "
	for section, want := range map[string]string{
		"slack: {url: 'https://slack.example.org'}":            "so channels.slack.token or channels.slack.token_file must be too",
		"slack: {token: hush, token_file: x}":                  "not both",
		"slack: {token: Bearer hush}":                          "the token alone",
		"mattermost: {token_file: x}":                          "so channels.mattermost.url must be too",
		"mattermost: {url: 'https://chat.example.org'}":        "so channels.mattermost.token or",
		"mattermost: {url: chat.example.org, token: hush}":     "such as https://",
		"mattermost: {url: 'http://192.0.2.1', token: hush}":   "use https",
		"ntfy: {url: 'https://ntfy.example.org/?auth=hush'}":   "no login or query",
		"teams: {url: 'flow.example.org/?sig=hush'}":           "the whole URL",
		"teams: {url: 'http://192.0.2.1/?sig=hush'}":           "use https",
		"webhook: {url: 'https://sms.example.org/?k=hush'}":    "so channels.webhook.secret or",
		"webhook: {secret: " + signingSecret + "}":             "so channels.webhook.url must be too",
		"webhook: {url: 'https://a.example', secret: hush}":    "at least 24 random bytes",
		"webhook: {url: 'https://a.example', secret: 'hush!'}": "whsec_",
		"ntfy: {url: 'https://ntfy.example.org'}":              "so channels.ntfy.topics must be too",
		"ntfy: {topics: {kim@a.example: hush}}":                "so channels.ntfy.url must be too",
		ntfy + "{kim@a.example: hush, bo@a.example: Hush}}":    "kim@a.example and bo@a.example have the same topic",
		ntfy + "{kim@a.example: hush, KIM@a.example: other}}":  "kim@a.example is given twice",
		ntfy + "{kim@a.example: hush/a}}":                      "kim@a.example needs a topic",
		ntfy + "{kim@a.example: }}":                            "kim@a.example needs a topic",
		ntfy + "{kim@a.example: [a, b]}}":                      "one topic for each address",
		ntfy + "{kim: hush}}":                                  `"kim" is no address`,
		ntfy + "','}":                                          "names nobody",
	} {
		_, err := load(t, "channels: {"+section+"}")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 1") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q in it", section, err, want)
		}
	}
}

func TestASecretInPlaceOfItsFileIsNotRepeated(t *testing.T) {
	_, err := Channels{Teams: Secret{File: "https://flow.example.org/?sig=hush"}}.Read()
	if err == nil || !strings.HasPrefix(err.Error(), "channels.teams.url_file: cannot read the file") || strings.Contains(err.Error(), "hush") {
		t.Errorf("got %v", err)
	}
}

func TestAChannelsSecretIsReadAsAnEditorSavesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secret")
	c := Channels{Bridge: Service{Secret: Secret{File: path}}}
	if _, err := c.Read(); err == nil || !strings.HasPrefix(err.Error(), "channels.webhook.secret_file: ") {
		t.Errorf("without the file, got %v", err)
	}
	for content, isSound := range map[string]bool{"\ufeff" + signingSecret + " \r\n": true, "": false, "hush": false} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		read, err := c.Read()
		if isSound != (err == nil) || isSound && read.Bridge.Secret.Text != signingSecret {
			t.Errorf("%q: got %+v, %v", content, read.Bridge, err)
		}
	}
}
