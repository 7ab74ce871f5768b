package wire

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// Approval is the part of a request that asks for a decision.
type Approval struct {
	Reason  string `json:"reason,omitzero"`
	Details JSON   `json:"details,omitzero"`
	Policy  Policy `json:"policy,omitzero"`
	// StagePolicies has one for each stage, in place of Policy.
	StagePolicies []Policy     `json:"stagePolicies,omitzero"`
	Verify        Verification `json:"verify,omitzero" only:"none,email,sso"`
}

// Policy says how many must approve: one of the names, or a number in digits.
type Policy string

// The policies that have a name.
const (
	PolicyAny      Policy = "any"
	PolicyAll      Policy = "all"
	PolicyMajority Policy = "majority"
)

type quorum struct {
	N wholeNumber `json:"n"`
}

// ParsePolicy reads a name, a number, or {"n":2}.
func ParsePolicy(text string) (Policy, error) {
	var q quorum
	switch p := Policy(strings.ToLower(strings.TrimSpace(text))); {
	case p == PolicyAny || p == PolicyAll || p == PolicyMajority:
		return p, nil
	case json.Unmarshal([]byte(p), &q.N) == nil || json.Unmarshal([]byte(p), &q, json.RejectUnknownMembers(true)) == nil:
		if q.N > 0 {
			return Policy(strconv.Itoa(int(q.N))), nil
		}
	}
	return "", errors.New(`use "any", "all", "majority" or {"n":2}, with a number from 1`)
}

// Needs returns how many of those asked must approve.
func (p Policy) Needs(asked int) int {
	switch p {
	case PolicyAny:
		return 1
	case PolicyMajority:
		return asked/2 + 1
	}
	if n, err := strconv.Atoi(string(p)); err == nil {
		return n
	}
	return asked
}

// MarshalJSON writes a name, or {"n":2}.
func (p Policy) MarshalJSON() ([]byte, error) {
	if n, err := strconv.Atoi(string(p)); err == nil {
		return json.Marshal(quorum{wholeNumber(n)})
	}
	return json.Marshal(string(p))
}

// UnmarshalJSON reads what ParsePolicy does.
func (p *Policy) UnmarshalJSON(data []byte) (err error) {
	*p, err = ParsePolicy(unquoted(data))
	return err
}

// unquoted returns the content of a JSON string, or any other JSON as it is.
func unquoted(data []byte) string {
	text := string(data)
	_ = json.Unmarshal(data, &text) // it fails on all but a string, and leaves text alone
	return text
}

// Vacancy says why someone no longer has their seat in an approval. It is empty while they have.
type Vacancy string

// The vacancies.
const (
	SeatRemoved    Vacancy = "removed"
	SeatReplaced   Vacancy = "replaced"
	SeatDelegated  Vacancy = "delegated"
	SeatReassigned Vacancy = "reassigned"
	// SeatUndelivered is a delegate's whose invitation failed, so that it went back.
	SeatUndelivered Vacancy = "undelivered"
	SeatErased      Vacancy = "erased"
)

// Change is a prefilled value that an approver edited, or a place in which a correction differs from the earlier answer.
// To is left out where they cleared it, and From where they added it.
type Change struct {
	Pointer string `json:"pointer"`
	From    JSON   `json:"from,omitzero"`
	To      JSON   `json:"to,omitzero"`
}
