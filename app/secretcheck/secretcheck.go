// Package secretcheck tells whether a form asks for a secret, and whether an
// answer holds one. A form sent from the operator's own domain would otherwise
// make a good phishing page.
//
// Both checks are heuristics. A false refusal breaks an agent's work, so naming
// a secret is not enough: "Your password" asks for one, while "Your password
// manager" and "Never share your password" do not.
//
// A text is folded into plain letters (fold.go), cut into the terms listed in
// vocabulary/ (lexicon.go), and parsed just enough to see how each secret comes
// up (grammar.go). What that means for a field is decided in wording.go.
package secretcheck

// Finding is a secret that is asked for or given.
type Finding struct {
	Pointer string // a JSON Pointer into the value that was checked
	Kind    string // in words that fit a sentence, such as "a password"
}

// kind is a kind of secret.
type kind uint8

const (
	none kind = iota
	password
	pin
	oneTimeCode
	cardNumber
	securityCode
	apiKey
	privateKey
	recoveryPhrase
)

func (k kind) String() string {
	return [...]string{
		password:       "a password",
		pin:            "a PIN",
		oneTimeCode:    "a one-time code",
		cardNumber:     "a card number",
		securityCode:   "a card's security code",
		apiKey:         "an API key",
		privateKey:     "a private key",
		recoveryPhrase: "a recovery phrase",
	}[k]
}

// InText returns the kind of secret that a request's title, description or
// section text asks the person for, or "" if it asks for none.
func InText(text string) (kind string) {
	w := wording{passages: []passage{{prose, parse(text)}}}
	return w.asksFor().String()
}
