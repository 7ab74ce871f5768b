package receipt

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

// clockSkew is how far the server's clock may be ahead of the checker's.
const clockSkew = 5 * time.Minute

// Demands are what whoever acts on a receipt requires of it. None is taken from
// the receipt itself, since the agent chose its people and its policy.
type Demands struct {
	JWKS []byte
	// Approvers are the addresses that count, in lower case.
	Approvers    []string
	MinApprovals int
	// Details are the action about to be done, or nil.
	Details                      []byte
	Now                          time.Time
	MaxAge                       time.Duration
	AllowUnverified, AllowEdited bool
	RequireSSO                   bool
	// Attachments must each be one of the receipt's.
	Attachments []File
}

// Verify returns what a receipt says if it meets every demand. Otherwise it says which it fails.
func Verify(saved string, d Demands) (r wire.Receipt, err error) {
	payload, err := open(unwrap(saved), d.JWKS)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(payload, &r); err != nil || r.RequestID == "" {
		return r, errors.New("this is signed, but it is no receipt")
	}
	if r.Verdict != wire.VerdictApproved {
		return r, fmt.Errorf("the verdict is %s, not approved", r.Verdict)
	}
	return r, errors.Join(d.checkAge(r), d.checkDetails(r), d.checkAttachments(r), d.checkPeople(r))
}

// unwrap returns the JWS in what was saved: that alone, or the body of a receipt, a status or an event.
func unwrap(saved string) string {
	body, _ := jsontree.Parse([]byte(saved)) // nil for the bare JWS
	return cmp.Or(body.Get("receipt").Str(), body.Find("/data/receipt").Str(), body.Str(), strings.TrimSpace(saved))
}

func open(compact string, jwks []byte) ([]byte, error) {
	var keys jose.JSONWebKeySet
	if err := json.Unmarshal(jwks, &keys); err != nil || len(keys.Keys) == 0 {
		return nil, errors.New("--jwks holds no keys: save the server's /.well-known/jwks.json")
	}
	signed, err := jose.ParseSignedCompact(compact, []jose.SignatureAlgorithm{jose.EdDSA})
	if other, ok := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); ok {
		return nil, fmt.Errorf("the receipt's algorithm is %q, and only EdDSA is accepted", other.Got)
	} else if err != nil {
		return nil, errors.New("this is no receipt, or it was altered: expected the JWS (three parts joined by dots), or JSON that has it as receipt")
	}
	matching := keys.Key(signed.Signatures[0].Header.KeyID)
	if len(matching) == 0 {
		return nil, errors.New("the receipt is signed by another key than those in --jwks")
	}
	public, _ := matching[0].Key.(ed25519.PublicKey)
	payload, err := signed.Verify(public)
	if err != nil {
		return nil, errors.New("the signature does not match: the receipt was altered, or signed by another key")
	}
	return payload, nil
}

func (d Demands) checkAge(r wire.Receipt) error {
	switch age := d.Now.Sub(time.Unix(r.IssuedAt, 0)); {
	case age > d.MaxAge:
		return fmt.Errorf("the receipt is too old: %s, and --max-age is %s", age.Round(time.Second), wire.Duration(d.MaxAge))
	case age < -clockSkew:
		return errors.New("the receipt is dated in the future: check the clocks")
	}
	return nil
}

func (d Demands) checkDetails(r wire.Receipt) error {
	approved, _ := jsontree.Parse(r.Details)
	wanted, _ := jsontree.Parse(d.Details)
	switch {
	case d.Details == nil && r.Details != nil:
		return errors.New("the receipt has details: give the action that is about to be done with --details")
	case d.Details != nil && (wanted == nil || !approved.Equal(wanted)):
		return errors.New("the receipt is for other details than those in --details")
	}
	return nil
}

func (d Demands) checkPeople(r wire.Receipt) error {
	counted := map[string]bool{}
	var passedOver []string
	for _, decision := range r.Decisions {
		switch {
		case decision.Decision != wire.DecisionApproved:
		case decision.Changes != nil && !d.AllowEdited:
			return errors.New("an approver edited the values, so what they approved is not what was asked; to accept that, add --allow-edited")
		case decision.Erased:
			passedOver = append(passedOver, "; one approver has been erased")
		case !slices.Contains(d.Approvers, decision.Email):
			passedOver = append(passedOver, fmt.Sprintf("; %q is no --approver", decision.Email))
		case decision.Verified != wire.VerifySSO && d.RequireSSO:
			passedOver = append(passedOver, fmt.Sprintf("; %q was not verified by single sign-on (--require-sso)", decision.Email))
		case decision.Verified != wire.VerifyEmail && decision.Verified != wire.VerifySSO && !d.AllowUnverified:
			passedOver = append(passedOver, fmt.Sprintf("; %q was not verified by email (--allow-unverified)", decision.Email))
		default:
			counted[wire.Mailbox(decision.Email)] = true
		}
	}
	if len(counted) < d.MinApprovals {
		return fmt.Errorf("too few approvals count: %d, and --min-approvals is %d%s", len(counted), d.MinApprovals, strings.Join(passedOver, ""))
	}
	return nil
}
