package keys

import (
	"fmt"
	"time"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// RepeatWindow is how long a form that made secrets shows them again when it is sent again.
const RepeatWindow = 15 * time.Minute

// Form is a page on which someone chose to change a key. It may have been open for long, and may be sent twice.
type Form struct {
	// SignIn tells the browser that sends it from all others.
	SignIn string
	// Nonce is what NewNonce gave when the page was drawn.
	Nonce string
	// Settings, Edits and Rotations are the key's as they were then.
	Settings         wire.KeySettings
	Edits, Rotations int
}

// NewNonce returns the secret of one Form. The key's secret is derived from it, so it is never stored.
func NewNonce() string { return keyring.NewID("form") }

// seed is the same each time that one browser sends one form with the same choices. Without a proper nonce it is random.
func (f Form) seed(choices ...any) string {
	fresh := NewNonce()
	if len(f.Nonce) != len(fresh) {
		return fresh
	}
	return fmt.Sprintf("%q %q %#v", f.Nonce, f.SignIn, choices)
}

func (s *Service) isRecent(at time.Time) bool { return s.core.Now().Before(at.Add(RepeatWindow)) }

// Overtaken is the error for a Form whose key has changed since it was drawn. Nothing was done. Key is how that stands now.
type Overtaken struct{ Key wire.Key }

func overtaken(key store.Key) error { return &Overtaken{describe(key)} }

func (o *Overtaken) Error() string { return o.Unwrap().Error() }

func (o *Overtaken) Unwrap() error {
	return fault.New(fault.Conflict, "The key %q has changed meanwhile, so nothing was done.", o.Key.Name)
}
