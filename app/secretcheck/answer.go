package secretcheck

import (
	"cmp"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// InAnswer returns the places in an answer that hold what looks like a card
// number, a private key or a well-known token. It takes linear time.
func InAnswer(value *jsontree.Value) []Finding {
	if value == nil {
		return nil
	}
	return inValue(value, "")
}

// inValue checks the value of the field with the given name. Pointers are built
// on the way back up, so that an innocent answer allocates nothing.
func inValue(v *jsontree.Value, name string) []Finding {
	if k := inScalar(v, name); k != none {
		return []Finding{{Kind: k.String()}}
	}
	var found []Finding
	for i, item := range v.List() {
		if inner := inValue(item, name); inner != nil {
			found = appendUnder(found, strconv.Itoa(i), inner)
		}
	}
	for _, m := range v.Members() {
		if k := inString(m.Key, name); k != none { // in an open object the person types the keys too
			// The pointer stops short of the key, so that it does not repeat the secret.
			return []Finding{{Kind: k.String()}}
		}
		if inner := inValue(m.Value, m.Key); inner != nil {
			found = appendUnder(found, m.Key, inner)
		}
	}
	return found
}

func appendUnder(found []Finding, token string, inner []Finding) []Finding {
	parent := jsontree.Pointer("", token)
	for _, f := range inner {
		found = append(found, Finding{parent + f.Pointer, f.Kind})
	}
	return found
}

func inScalar(v *jsontree.Value, name string) kind {
	switch {
	case v.Is(jsontree.String) && !isDataURL(v.Text):
		return inString(v.Text, name)
	case v.Is(jsontree.Number) && strings.ContainsAny(v.Text, "eE"):
		if n := v.Rat(); n != nil && n.IsInt() {
			return cardIn(n.RatString(), name)
		}
	case v.Is(jsontree.Number):
		return cardIn(strings.TrimSuffix(v.Text, ".0"), name)
	}
	return none
}

func inString(s, name string) kind {
	const shortestSecret = 14 // a Diners Club number
	if len(s) < shortestSecret {
		return none
	}
	return cmp.Or(privateKeyIn(s), tokenIn(s), cardIn(s, name))
}

// isDataURL recognises an uploaded file, whose encoding can spell anything.
func isDataURL(s string) bool {
	return strings.HasPrefix(s, "data:") && strings.Contains(s, ",") && !strings.ContainsAny(s, " \n")
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isAlphanumeric(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 }

// byteAt returns s[i], or zero outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}
