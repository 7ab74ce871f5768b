package typed

import (
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/text/width"
)

// Transitional processing, which browsers' email inputs use, turns straße into strasse: someone else's domain.
var domains = idna.New(idna.MapForLookup(), idna.Transitional(false), idna.BidiRule())

// narrowAddress undoes what pasting and East Asian keyboards do to an address.
func narrowAddress(text string) string { return width.Fold.String(WithoutStrayMarks(text)) }

// Host returns the spellings of a host's name: as typed, and as the DNS has it.
func Host(text string) []string {
	host := strings.ReplaceAll(narrowAddress(text), "。", ".")
	lower := strings.ToLower(host)
	ascii, err := domains.ToASCII(lower)
	if err != nil || isASCII(host) {
		return []string{host, lower}
	}
	return []string{host, lower, ascii}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// Email returns the spellings of a mail address, which may come with a name or as a mailto link.
// All name the same domain.
func Email(text string) []string {
	const scheme = "mailto:"
	address := narrowAddress(text)
	if len(address) > len(scheme) && strings.EqualFold(address[:len(scheme)], scheme) {
		address = address[len(scheme):]
	}
	parsed, err := mail.ParseAddress(address)
	if err != nil {
		return []string{address}
	}
	at := strings.LastIndexByte(parsed.Address, '@')
	mailbox, domain := parsed.Address[:at+1], parsed.Address[at+1:]
	var spellings []string
	for _, host := range Host(domain) {
		spellings = append(spellings, mailbox+host)
	}
	return append(spellings, address) // parsing drops the quotation marks that some mailboxes need
}

// ReadableEmail returns an address with its xn-- domain in the letters that it stands for.
func ReadableEmail(address string) string {
	at := strings.LastIndexByte(address, '@')
	domain, err := domains.ToUnicode(address[at+1:])
	if err != nil || isASCII(domain) || !isASCII(address[at+1:]) {
		return address
	}
	return address[:at+1] + domain
}

// URL returns the spellings of a web address. One without a scheme gets https.
func URL(text string) []string {
	narrow := narrowAddress(text)
	host, _, _ := strings.Cut(narrow, "/")
	if strings.Contains(host, ".") && !strings.Contains(host, "@") && !strings.Contains(narrow, "://") {
		return []string{"https://" + narrow, narrow}
	}
	return []string{WithoutStrayMarks(text), narrow}
}
