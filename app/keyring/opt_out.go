package keyring

import (
	"encoding/binary"
	"slices"
	"strings"
)

const optOutMACBytes = 16

// OptOut is all that a mail's opt-out link stands for, so that it still works once the request is deleted.
type OptOut struct {
	KeySeq    int64
	EmailHash []byte
	// Lang and Sender are the mail's language and whom it named. The links of release 1 have neither.
	Lang, Sender string
}

// OptOutToken returns the token with which a person stops a key's mail.
func (k *Keyring) OptOutToken(o OptOut) string {
	var words string
	if o.Lang != "" {
		words = o.Lang + " " + o.Sender
	}
	mac := k.derive(optOutMACBytes, "opt-out", string(o.EmailHash)+words, o.KeySeq)
	return text.EncodeToString(slices.Concat(o.EmailHash, mac, binary.AppendVarint(nil, o.KeySeq), []byte(words)))
}

// ReadOptOutToken returns what a token was made from, if OptOutToken made it.
func (k *Keyring) ReadOptOutToken(token string) (o OptOut, ok bool) {
	raw, err := text.DecodeString(token)
	if err != nil || len(raw) < emailHashBytes+optOutMACBytes {
		return o, false
	}
	rest := raw[emailHashBytes+optOutMACBytes:]
	keySeq, length := binary.Varint(rest)
	if length <= 0 {
		return o, false
	}
	o = OptOut{KeySeq: keySeq, EmailHash: raw[:emailHashBytes]}
	o.Lang, o.Sender, _ = strings.Cut(string(rest[length:]), " ")
	return o, Same(token, k.OptOutToken(o))
}
