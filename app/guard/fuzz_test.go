package guard

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/netip"
	"path/filepath"
	"testing"
	"time"

	altcha "github.com/altcha-org/altcha-lib-go/v2"

	"sayso/app/keyring"
)

// FuzzClaims holds that nothing a client writes changes who it is taken for, or makes a new proof out of one solution.
func FuzzClaims(f *testing.F) {
	clients := &Clients{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}, Log: slog.New(slog.DiscardHandler)}
	address := func(peer string, forwarded ...string) string {
		return clients.Address(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}})
	}
	check, solution := solvedCheck(f)
	proof := check.Proof("req_1", solution)
	if proof == nil {
		f.Fatal("the solution is refused")
	}
	f.Add("198.51.100.7, [2001:db8::1]:80, ::ffff:10.0.0.2", uint16(0), uint8(0))
	f.Add(`"counter":7,`, uint16(1), uint8(0))
	for at := uint16(0); int(at) < len(solution); at++ { // a second stamp, wherever JSON has room for one
		if c := solution[at]; c == '}' {
			f.Add(`,"at":"other"`, at, uint8(0))
			f.Add(`,"Data":{"at":"other"}`, at, uint8(0))
		} else if c == '{' {
			f.Add(`"at":"other",`, at+1, uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, claim string, at uint16, dropped uint8) {
		for _, got := range []string{address("192.0.2.1:1", claim), address("10.0.0.1:1", claim+", 192.0.2.1"), address("10.0.0.1:1", claim, "192.0.2.1, 10.0.0.2")} {
			if got != "192.0.2.1" {
				t.Fatalf("the client passes for %s", got)
			}
		}
		name := address("10.0.0.1:1", claim)
		addr, _ := netip.ParseAddr(name)
		if network, _ := netip.ParsePrefix(name); !addr.Is4() && (network.Bits() != 64 || network != network.Masked()) {
			t.Fatalf("%q is neither an IPv4 address nor a /64", name)
		}

		start := int(at) % len(solution)
		altered := bytes.Join([][]byte{solution[:start], solution[min(start+int(dropped), len(solution)):]}, []byte(claim))
		got := check.Proof("req_1", altered)
		if got != nil && !bytes.Equal(got, proof) || check.Proof("req_2", altered) != nil {
			t.Fatalf("%s is a new proof", altered)
		}
		if json.Valid(altered) && altered[0] == '{' && !bytes.Equal(check.Proof("req_1", base64.StdEncoding.AppendEncode(nil, altered)), got) {
			t.Fatalf("%s means something else in base64", altered)
		}
	})
}

func solvedCheck(f *testing.F) (*BotCheck, []byte) {
	f.Helper()
	succeeds := func(err error) {
		if f.Helper(); err != nil {
			f.Fatal(err)
		}
	}
	dir := f.TempDir()
	succeeds(keyring.Create(filepath.Join(dir, keyring.FileName)))
	keys, err := keyring.Load(filepath.Join(dir, keyring.FileName))
	succeeds(err)
	check := &BotCheck{keys}
	challenge, err := check.Challenge("req_1", time.Now())
	succeeds(err)
	var payload altcha.Payload
	succeeds(json.Unmarshal(challenge, &payload.Challenge))
	solution, err := altcha.SolveChallenge(altcha.SolveChallengeOptions{Challenge: payload.Challenge, DeriveKey: altcha.DeriveKeySHA()})
	succeeds(err)
	payload.Solution = *solution
	text, err := json.Marshal(payload)
	succeeds(err)
	return check, text
}
