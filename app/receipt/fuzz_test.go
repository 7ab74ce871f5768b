package receipt

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

// FuzzVerify alters a receipt, its keys and its details in turn. Whatever passes says just what was signed.
func FuzzVerify(f *testing.F) {
	const details = `{"amount":12.5,"to":["kim"]}`
	now := time.Unix(1_800_000_000, 0)
	signed := wire.Receipt{
		RequestID: "req_1", IssuedAt: now.Unix(), Policy: wire.PolicyAny, Verdict: wire.VerdictApproved, Details: wire.JSON(details),
		Decisions: []wire.ReceiptDecision{{Email: "kim@acme.example", Decision: wire.DecisionApproved, Verified: wire.VerifyEmail}},
	}
	compact, err := signer(1).Sign(signed)
	jwks, keysErr := json.Marshal(signer(1).PublicKeys())
	if err != nil || keysErr != nil {
		f.Fatal(err, keysErr)
	}
	f.Add(compact, jwks, []byte(details))
	f.Add(" "+compact+"\r\n", jwks, []byte(`{"to":["kim"],"amount":1.25e1}`))
	f.Fuzz(func(t *testing.T, text string, keys, action []byte) {
		got, err := Verify(text, Demands{JWKS: keys, Details: action, Approvers: []string{"kim@acme.example"}, MinApprovals: 1, Now: now, MaxAge: time.Hour})
		if err != nil {
			if text == compact && bytes.Equal(keys, jwks) && string(action) == details {
				t.Fatal(err)
			}
			return
		}
		if !bytes.Equal(wire.Encode(got), wire.Encode(signed)) {
			t.Fatalf("this was never signed: %s", wire.Encode(got))
		}
		v, _ := jsontree.Parse(action)
		if len(v.Members()) != 2 || v.Get("amount").Rat().RatString() != "25/2" || string(v.Get("to").JSON()) != `["kim"]` {
			t.Fatalf("it passes for %s", action)
		}
	})
}
