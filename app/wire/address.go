package wire

import (
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

const maxAddress = 254

// Mailbox returns an address without its +tag and with its domain as mail spells it, so that one person cannot pass for two.
func Mailbox(address string) string {
	local, domain, _ := strings.Cut(strings.ToLower(address), "@")
	local, _, _ = strings.Cut(local, "+")
	return WithASCIIDomain(local + "@" + domain)
}

// WithASCIIDomain is the same for kim@müller.example and its punycode, as which mail goes to both.
func WithASCIIDomain(address string) string {
	local, domain, _ := strings.Cut(address, "@")
	ascii, err := idna.Lookup.ToASCII(domain)
	if err != nil {
		return address
	}
	return local + "@" + ascii
}

// ParseAddress reads an email address, or `Name <address>`. The address comes back in lower case.
func ParseAddress(text string) (name, address string, ok bool) {
	text = strings.TrimSpace(text)
	// The name is cut off here, as people do not quote the comma in "Lee, Jordan".
	if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasSuffix(text, ">") && !strings.ContainsAny(text[:i], "<>") {
		name, text = strings.Trim(text[:i], " \t\""), strings.TrimSpace(text[i+1:len(text)-1])
	}
	address = strings.TrimPrefix(strings.ToLower(text), "mailto:")
	parsed, err := mail.ParseAddress(address)
	hidden := strings.ContainsFunc(name+address, unicode.IsControl) ||
		strings.ContainsFunc(address, func(r rune) bool { return unicode.Is(unicode.Cf, r) || unicode.IsSpace(r) })
	if err != nil || parsed.Address != address || len(address) > maxAddress || hidden {
		return "", "", false
	}
	return name, address, true
}

// SplitAddresses returns the entries of a comma-separated list. The comma in "Lee, Jordan <jordan@example.com>" separates nothing.
func SplitAddresses(list string) (entries []string) {
	var entry string
	for piece := range strings.SplitSeq(list, ",") {
		entry += piece
		_, isGroup := NamedGroup(entry)
		switch {
		case strings.TrimSpace(entry) == "":
			entry = ""
		case isGroup || strings.Contains(entry, "@"):
			entries, entry = append(entries, strings.TrimSpace(entry)), ""
		default:
			entry += ","
		}
	}
	if entry != "" {
		entries = append(entries, strings.TrimSpace(strings.TrimSuffix(entry, ",")))
	}
	return entries
}
