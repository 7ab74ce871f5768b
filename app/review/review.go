// Package review checks the plain values in an input, and gathers all its faults and warnings.
package review

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/delivery/webhook"
)

// MaxName is the limit on the name of a person, a key or a tool, in characters.
const MaxName = 200

// Review is that of one input. Each method takes the pointer to a value, and returns the value as it is to be kept.
type Review struct {
	Faults   fault.List
	Warnings []string
}

// Warn notes something that is no fault, once.
func (v *Review) Warn(pointer, detail string) {
	if warning := pointer + ": " + detail; !slices.Contains(v.Warnings, warning) {
		v.Warnings = append(v.Warnings, warning)
	}
}

// Line is Text for what must stay on one line, wherever it is put.
func (v *Review) Line(pointer, text string, limit int) string {
	breaks := func(r rune) bool { return r == ' ' || unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }
	return v.Text(pointer, strings.Join(strings.FieldsFunc(text, breaks), " "), limit)
}

// Text holds a text to a limit in characters.
func (v *Review) Text(pointer, text string, limit int) string {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if n := utf8.RuneCountInString(text); n > limit {
		v.Faults.Add(pointer, "This has %d characters, and the limit is %d.", n, limit)
	}
	return text
}

// Address checks an optional email address, which may come with a name.
func (v *Review) Address(pointer, text string) (name, address string) {
	if strings.TrimSpace(text) == "" {
		return "", ""
	}
	name, address, ok := wire.ParseAddress(text)
	if !ok {
		v.Faults.Add(pointer, "This is no email address. Write one address, such as jordan@example.com.")
	}
	return name, address
}

// WebhookURL checks an optional URL.
func (v *Review) WebhookURL(pointer, text string) string {
	const longest = 2000
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	u, err := url.Parse(text)
	if err == nil && u.Port() != "" {
		_, err = strconv.ParseUint(u.Port(), 10, 16)
	}
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || len(text) > longest || strings.Contains(text, " ") {
		v.Faults.Add(pointer, "Use an https URL of at most %d characters, such as https://example.com/hooks/sayso.", longest)
		return ""
	}
	return u.String()
}

// WebhookBarred reports whether a URL has a private address, or plain http, that is sure to be refused when it is dialled.
func WebhookBarred(allowed []netip.Prefix, address string) (private, plain bool) {
	u, err := url.Parse(address)
	if err != nil {
		return false, false
	}
	host := u.Hostname()
	if host == "localhost" {
		host = "127.0.0.1"
	}
	addr, err := netip.ParseAddr(host)
	if err != nil { // a name, which may lead to an address that is allowed
		return false, u.Scheme == "http" && len(allowed) == 0
	}
	return webhook.Check(allowed, "https", addr) != nil, webhook.Check(allowed, u.Scheme, addr) != nil
}
