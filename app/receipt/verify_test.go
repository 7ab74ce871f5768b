package receipt

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

func signer(seed byte) Signer {
	return NewSigner(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)))
}

// trial is a receipt and what is demanded of it, for a case to spoil.
type trial struct {
	wire.Receipt
	signer  Signer
	demands Demands
	alter   func(parts []string)
}

func TestVerifySaysWhatFails(t *testing.T) {
	now, encode := time.Unix(1_800_000_000, 0), base64.RawURLEncoding.EncodeToString
	for name, c := range map[string]struct {
		spoil func(*trial)
		want  string
	}{
		"nothing":       {func(*trial) {}, ""},
		"declined":      {func(r *trial) { r.Verdict = "declined" }, "verdict is declined"},
		"another key":   {func(r *trial) { r.signer = signer(2) }, "another key"},
		"a borrowed id": {func(r *trial) { r.signer.key.Key = signer(2).key.Key }, "signature does not match"},
		"altered":       {func(r *trial) { r.alter = func(p []string) { p[1] = encode([]byte(`{"jti":"x"}`)) } }, "altered"},
		"unsigned":      {func(r *trial) { r.alter = func(p []string) { p[0], p[2] = encode([]byte(`{"alg":"none"}`)), "" } }, `algorithm is "none"`},
		"HS256":         {func(r *trial) { r.alter = func(p []string) { p[0] = encode([]byte(`{"alg":"HS256"}`)) } }, `algorithm is "HS256"`},
		"no JWS":        {func(r *trial) { r.alter = func(p []string) { p[0] = `{"receipt":"` + p[0] } }, "three parts"},
		"no keys":       {func(r *trial) { r.demands.JWKS = []byte(`{}`) }, "--jwks"},
		"old":           {func(r *trial) { r.demands.Now = now.Add(61 * time.Minute) }, "too old"},
		"future":        {func(r *trial) { r.demands.Now = now.Add(-time.Hour) }, "future"},
		"other details": {func(r *trial) { r.demands.Details = []byte(`{"a":9007199254740992,"b":[1,2]}`) }, "other details"},
		"no --details":  {func(r *trial) { r.demands.Details = nil }, "--details"},
		"no details":    {func(r *trial) { r.Details = nil }, "other details"},
		"a stranger":    {func(r *trial) { r.Decisions[1].Email = "eve@acme.example" }, `"eve@acme.example" is no --approver`},
		"a decline":     {func(r *trial) { r.Decisions[1].Decision = "declined" }, "too few"},
		"one mailbox":   {func(r *trial) { r.Decisions[1].Email = "kim+2@acme.example" }, "too few"},
		"unverified":    {func(r *trial) { r.Decisions[1].Verified = "link" }, "--allow-unverified"},
		"edited":        {func(r *trial) { r.Decisions[1].Changes = wire.JSON(`[{}]`) }, "--allow-edited"},
		"both allowed": {func(r *trial) {
			r.Decisions[1].Verified, r.Decisions[1].Changes = "link", wire.JSON(`[{}]`)
			r.demands.AllowUnverified, r.demands.AllowEdited = true, true
		}, ""},
	} {
		r := trial{signer: signer(1), alter: func([]string) {}, Receipt: wire.Receipt{
			RequestID: "req_1", IssuedAt: now.Unix(), Policy: wire.PolicyAll, Verdict: "approved", Details: wire.JSON(`{"a":9007199254740993,"b":[1,2]}`),
			Decisions: []wire.ReceiptDecision{
				{Email: "kim@acme.example", Decision: "approved", Verified: "email"}, {Email: "lee@acme.example", Decision: "approved", Verified: "email"},
			},
		}, demands: Demands{
			JWKS: wire.Encode(signer(1).PublicKeys()), Approvers: []string{"kim@acme.example", "kim+2@acme.example", "lee@acme.example"}, MinApprovals: 2,
			Details: []byte(`{"b":[1.0,2], "a":9007199254740993}`), Now: now, MaxAge: time.Hour,
		}}
		c.spoil(&r)
		signed, err := r.signer.Sign(r.Receipt)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split(signed, ".")
		r.alter(parts)
		if _, err := Verify(strings.Join(parts, ".")+"\r\n", r.demands); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
