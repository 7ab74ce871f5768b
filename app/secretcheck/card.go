package secretcheck

import (
	"slices"
	"strings"
)

// issuers are the ranges of leading digits in use, and the length of their
// numbers. Visa's retired 13 digits are left out: they look like barcodes.
var issuers = []struct {
	from, to string
	length   int
}{
	{"4", "4", 16}, {"4", "4", 19}, // Visa
	{"51", "55", 16}, {"2221", "2720", 16}, // Mastercard
	{"34", "34", 15}, {"37", "37", 15}, // American Express
	{"6011", "6011", 16}, {"644", "659", 16}, // Discover
	{"3528", "3589", 16},                                   // JCB
	{"300", "305", 14}, {"36", "36", 14}, {"38", "39", 14}, // Diners Club
	{"62", "62", 16}, {"62", "62", 19}, // UnionPay
	{"5018", "5020", 16}, {"6759", "6763", 16}, // Maestro
	{"2200", "2204", 16},                           // Mir
	{"5066", "5067", 16}, {"606282", "606282", 16}, // Elo, Hipercard
}

// groupings are the ways in which people space a card number.
var groupings = [][]int{
	{16}, {15}, {14}, {19},
	{4, 4, 4, 4}, {4, 4, 4, 4, 3}, {4, 6, 5}, {4, 4, 4, 3}, {4, 6, 4}, {8, 8}, {6, 13},
}

// otherNumbers are labels that explain a long number. One in ten passes the
// Luhn check by chance.
var otherNumbers = []string{
	"order", "tracking", "invoice", "serial", "imei", "iban", "barcode",
	"pedido", "seguimiento", "rastreio", "commande", "suivi", "bestell", "sendung", "ordine",
	"注文", "追跡", "订单", "单号",
}

// cardIn looks for a card number in the text of the field with the given name.
func cardIn(s, name string) kind {
	s = plainDigits(s)
	for i := 0; i < len(s); i++ {
		if !isDigit(s[i]) {
			continue
		}
		if cardAt(s, i) && !labelsOtherNumber(name) && !labelsOtherNumber(labelBefore(s[:i])) {
			return cardNumber
		}
		i += countDigits(s[i:])
	}
	return none
}

// plainDigits undoes what input methods and word processors do to a number.
func plainDigits(s string) string {
	if !slices.ContainsFunc([]byte{0xC2, 0xE2, 0xE3, 0xEF}, func(lead byte) bool { return strings.IndexByte(s, lead) >= 0 }) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case '０' <= r && r <= '９':
			return r - '０' + '0'
		case r == '\u00a0', r == '\u2009', r == '\u202f', r == '\u3000':
			return ' '
		case '\u2010' <= r && r <= '\u2013', r == '－':
			return '-'
		}
		return r
	}, s)
}

func cardAt(s string, start int) bool {
	if countDigits(s[start:]) < 4 {
		return false
	}
	var buffer [19]byte
	for _, grouping := range groupings {
		digits, length := readGroups(buffer[:0], s[start:], grouping)
		if length > 0 && isIssued(digits) && passesLuhn(digits) && standsAlone(s, start, start+length, len(grouping) > 1) {
			return true
		}
	}
	return false
}

// readGroups appends the digits at the start of s, and returns the bytes that
// they took up: none unless they are grouped as given.
func readGroups(digits []byte, s string, grouping []int) ([]byte, int) {
	at := 0
	for i, size := range grouping {
		for skipped := 0; i > 0 && skipped < len(" - ") && isSeparator(byteAt(s, at)); skipped++ {
			at++
		}
		if countDigits(s[at:]) != size {
			return nil, 0
		}
		digits = append(digits, s[at:at+size]...)
		at += size
	}
	return digits, at
}

func isSeparator(c byte) bool { return c == ' ' || c == '-' }

func countDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func isIssued(digits []byte) bool {
	for _, issuer := range issuers {
		lead := digits[:len(issuer.from)]
		if len(digits) == issuer.length && issuer.from <= string(lead) && string(lead) <= issuer.to {
			return true
		}
	}
	return false
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		n := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

// standsAlone reports whether s[start:end] is a number of its own, and no part
// of a phone number, a decimal, a path, a UUID, an IBAN or a tracking number.
func standsAlone(s string, start, end int, grouped bool) bool {
	before, after := byteAt(s, start-1), byteAt(s, end)
	switch {
	case isAlphanumeric(before), before == '+', before == '/', before == '_', isAlphanumeric(after):
		return false
	case before == '-' && isAlphanumeric(byteAt(s, start-2)), after == '-' && isAlphanumeric(byteAt(s, end+1)):
		return false
	case before == '.' && isDigit(byteAt(s, start-2)), after == '.' && isDigit(byteAt(s, end+1)):
		return false
	case !grouped:
		return true
	}
	// A shorter neighbour may be the card's expiry date or security code.
	groupBefore := before == ' ' && isDigit(byteAt(s, start-2)) && isAlphanumeric(byteAt(s, start-4)) && isAlphanumeric(byteAt(s, start-5))
	groupAfter := after == ' ' && countDigits(s[end+1:]) >= 4
	return !groupBefore && !groupAfter
}

// labelBefore returns the end of s, as far back as a label such as
// "tracking number: " reaches.
func labelBefore(s string) string {
	const reach = 20
	s = s[max(0, len(s)-reach):]
	return s[strings.LastIndexAny(s, ",;\n")+1:]
}

func labelsOtherNumber(label string) bool {
	const longestLabel = 64 // the same name is read again for each number under it
	label = strings.ToLower(label[:min(len(label), longestLabel)])
	mentions := func(word string) bool { return strings.Contains(label, word) }
	return slices.ContainsFunc(otherNumbers, mentions) && !slices.ContainsFunc([]string{"card", "cart", "kart", "tarjeta", "visa", "カード", "卡"}, mentions)
}
