package hook

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// LongestTimeout is well within what all clients take. With 30 days, Gemini CLI gives up at once and runs the call.
const LongestTimeout = 24 * time.Hour

// Settings are a client's, for a hook on every tool.
type Settings struct {
	Hooks map[string][]matcher `json:"hooks"`
}

type matcher struct {
	Matcher string    `json:"matcher"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Name      string `json:"name,omitzero"`
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int64  `json:"timeout"`
	OnFailure string `json:"onFailure,omitzero"`
}

// Settings returns those that run a command which answers within a timeout, and that block the call if it does not.
func (c Client) Settings(command []string, timeout time.Duration) Settings {
	timeout += time.Minute
	h := handler{Type: "command", Command: shellLine(command), Timeout: int64(timeout.Seconds()), OnFailure: "block"}
	if c == Gemini { // which has no onFailure
		h.Name, h.Timeout, h.OnFailure = "sayso", timeout.Milliseconds(), ""
	}
	return Settings{map[string][]matcher{c.events()[0]: {{Matcher: ".*", Hooks: []handler{h}}}}}
}

// SettingsFile returns where a user keeps them.
func (c Client) SettingsFile() string {
	if c == Codex {
		return "~/.codex/hooks.json"
	}
	return "~/." + string(c) + "/settings.json"
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellLine has the shell block a call whose hook is missing or killed, also for a client that knows no onFailure.
func shellLine(command []string) string {
	var words []string
	for _, word := range command {
		switch {
		case plainWord.MatchString(word):
		case runtime.GOOS == "windows":
			word = `"` + word + `"`
		default:
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	if runtime.GOOS == "windows" { // where each client has another shell
		return strings.Join(words, " ")
	}
	return fmt.Sprintf("%s || { echo 'Sayso has blocked this call.' >&2; exit %d; }", strings.Join(words, " "), ExitBlock)
}
