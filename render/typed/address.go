package typed

import (
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// Transitional processing, which browsers' email inputs use, turns straße into strasse: someone else's domain.
var domains = idna.New(idna.MapForLookup(), idna.Transitional(false), idna.BidiRule())

// narrowAddress undoes what pasting and East Asian keyboards do to an address.
func narrowAddress(text string) string { return narrow(WithoutStrayMarks(text)) }

// Host returns the spellings of a host's name: as typed, and as the DNS has it.
func Host(text string) []string {
	host := strings.ReplaceAll(narrowAddress(text), "。", ".")
	lower := strings.ToLower(host)
	if isASCII(host) {
		return []string{host, lower}
	}
	ascii, err := domains.ToASCII(lower)
	if err != nil {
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
	mailbox, hosts := parsed.Address[:at+1], Host(parsed.Address[at+1:])
	spellings := make([]string, 0, len(hosts)+1)
	for _, host := range hosts {
		spellings = append(spellings, mailbox+host)
	}
	return append(spellings, address) // parsing drops the quotation marks that some mailboxes need
}

// ReadableEmail returns an address with its xn-- domain in the letters that it stands for.
func ReadableEmail(address string) string {
	if !strings.Contains(address, "--") { // the xn may be in capitals
		return address
	}
	at := strings.LastIndexByte(address, '@')
	domain, err := domains.ToUnicode(address[at+1:])
	if err != nil || isASCII(domain) || !isASCII(address[at+1:]) {
		return address
	}
	return address[:at+1] + domain
}

// URL returns the spellings of a web address. One without a scheme gets https.
func URL(text string) []string {
	address := narrowAddress(text)
	host, _, _ := strings.Cut(address, "/")
	if strings.Contains(host, ".") && !strings.Contains(host, "@") && !strings.Contains(address, "://") {
		return []string{"https://" + address, address}
	}
	return []string{WithoutStrayMarks(text), address}
}
