package secretcheck

import "strings"

// tokenFormats are credentials that announce themselves: a prefix, and then at
// least so many characters.
var tokenFormats = []struct {
	prefix string
	rest   int
}{
	{"sk-", 32},                                          // OpenAI, Anthropic
	{"sk_live_", 16}, {"sk_test_", 16}, {"rk_live_", 16}, // Stripe
	{"whsec_", 24},                                                       // Standard Webhooks
	{"ghp_", 30}, {"gho_", 30}, {"ghu_", 30}, {"ghs_", 30}, {"ghr_", 30}, // GitHub
	{"github_pat_", 30},
	{"glpat-", 20},                                             // GitLab
	{"xoxb-", 20}, {"xoxp-", 20}, {"xoxa-", 20}, {"xapp-", 20}, // Slack
	{"AKIA", 16}, {"ASIA", 16}, // AWS
	{"AIza", 35}, {"ya29.", 30}, {"GOCSPX-", 24}, // Google
	{"SG.", 60},                 // SendGrid
	{"npm_", 36}, {"pypi-", 50}, // package registries
	{"hf_", 30},                    // Hugging Face
	{"gsk_", 40},                   // Groq
	{"shpat_", 32}, {"shpss_", 32}, // Shopify
	{"dop_v1_", 60},   // DigitalOcean
	{"dckr_pat_", 24}, // Docker
	{"hvs.", 24},      // Vault
}

const shortestToken = 20

// tokenIn looks for a well-known token. Any long enough run of token characters
// covers one of every shortestToken bytes, so only those are probed.
func tokenIn(s string) kind {
	for probe := shortestToken - 1; probe < len(s); probe += shortestToken {
		if !isTokenByte(s[probe]) {
			continue
		}
		start := probe
		for isTokenByte(byteAt(s, start-1)) {
			start--
		}
		for isTokenByte(byteAt(s, probe)) {
			probe++
		}
		if word := strings.Trim(s[start:probe], ".-_"); len(word) >= shortestToken && isToken(word) {
			return apiKey
		}
	}
	return none
}

func isTokenByte(c byte) bool { return isAlphanumeric(c) || c == '-' || c == '_' || c == '.' }

func isToken(word string) bool {
	if strings.HasPrefix(word, "eyJ") { // a signed JWT
		return strings.Count(word, ".") == 2 && strings.Contains(word, ".eyJ")
	}
	for _, format := range tokenFormats {
		rest, ok := strings.CutPrefix(word, format.prefix)
		if !ok || len(rest) < format.rest {
			continue
		}
		if format.prefix == "AKIA" || format.prefix == "ASIA" { // these also begin ordinary words
			return len(rest) == format.rest && longestRun(rest) == len(rest) && rest == strings.ToUpper(rest)
		}
		const longestWord = 12 // a slug such as sk-hynix-annual-report has only short runs
		return longestRun(rest) > longestWord || rest != strings.ToLower(rest) && strings.ContainsAny(rest, "0123456789")
	}
	return false
}

// longestRun measures the longest stretch of letters and digits.
func longestRun(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		run++
		if !isAlphanumeric(s[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// privateKeyIn looks for the first line of a PEM, OpenPGP or PuTTY private key.
func privateKeyIn(s string) kind {
	if strings.Contains(s, "PuTTY-User-Key-File-") {
		return privateKey
	}
	for {
		var ok bool
		_, s, ok = strings.Cut(s, "-BEGIN ")
		if !ok {
			return none
		}
		if blockType, _, _ := strings.Cut(s, "-"); strings.Contains(blockType, "PRIVATE KEY") {
			return privateKey
		}
	}
}
