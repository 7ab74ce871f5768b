package attachment

import (
	"encoding/base64"
	"strings"
)

// DecodeBase64 reads base64 in either alphabet, with or without padding, line breaks and the start of a data: URL.
func DecodeBase64(text string) (content []byte, ok bool) {
	text = strings.Join(strings.Fields(text), "")
	if start, rest, found := strings.Cut(text, ";base64,"); found && strings.HasPrefix(start, "data:") {
		text = rest
	}
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	if strings.HasSuffix(text, "=") { // padding that does not fit shows that characters were lost, and all after them would be noise
		encoding = encoding.WithPadding(base64.StdPadding)
	}
	// Strict refuses last bits that no encoder leaves, and so most prose and most base64 that was cut short.
	content, err := encoding.Strict().DecodeString(text)
	return content, err == nil
}
