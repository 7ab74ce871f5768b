package wire_test

import (
	"testing"

	"sayso/app/wire"
)

func TestSpellingsOfOneMailbox(t *testing.T) {
	for one, other := range map[string]string{
		"kim@acme.example":   "Kim+a@ａcme。example",
		"kim@müller.example": "kim@xn--mller-kva.example",
	} {
		if wire.Mailbox(one) != wire.Mailbox(other) {
			t.Errorf("%s and %s pass for two people", one, other)
		}
	}
}
