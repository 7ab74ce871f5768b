package approval

import "sayso/app/wire"

// Proof says who gets an approver's link, and what their decision needs besides.
type Proof string

// The proofs.
const (
	// NoProof gives the caller every link, and a link is enough.
	NoProof Proof = "none"
	// LinkByMail keeps from the caller the links of those who have an address.
	LinkByMail Proof = "link by mail"
	// CodeIfAddress gives the caller every link, and those who have an address need a code.
	CodeIfAddress Proof = "code if address"
	// Code gives the caller every link, and everyone needs a code.
	Code Proof = "code"
	// CodeAndLinkByMail gives the caller no link, and everyone needs a code.
	CodeAndLinkByMail Proof = "code and link by mail"
)

// Asking is what decides a new approval's Proof.
type Asking struct {
	Verify                        wire.Verification // "" where the caller did not say
	SendEmail, CanDeliver, InChat bool
}

// Proof sees to it that, unless the caller says otherwise, it cannot decide for someone who has an address.
func (a Asking) Proof() Proof {
	switch {
	case a.Verify == wire.VerifyEmail:
		return Code
	case a.Verify == wire.VerifyNone, !a.CanDeliver, a.InChat:
		return NoProof
	case a.SendEmail:
		return LinkByMail
	}
	return CodeIfAddress
}

// NeedsAddress reports whether only someone with an address can decide.
func (p Proof) NeedsAddress() bool { return p == Code || p == CodeAndLinkByMail }

// NeedsCode reports whether the decision of someone with this address, or with none, must be confirmed.
func (p Proof) NeedsCode(address string) bool {
	return p.NeedsAddress() || p == CodeIfAddress && address != ""
}

// HidesLink reports whether the link of someone with this address, or with none, is kept from the caller.
func (p Proof) HidesLink(address string) bool {
	return p == CodeAndLinkByMail || p == LinkByMail && address != ""
}

// Evidence is what shows that a decision is its person's.
type Evidence string

// The kinds of evidence.
const (
	Unconfirmed  Evidence = "unconfirmed" // it needs a code, and has had none
	BySharedLink Evidence = "shared link" // the caller held the link too
	ByMailedLink Evidence = "mailed link"
	ByCode       Evidence = "code"
)

// EvidenceOfLink returns what a decision has that comes with nothing but the link.
func (p Proof) EvidenceOfLink(address string) Evidence {
	switch {
	case p.NeedsCode(address):
		return Unconfirmed
	case p.HidesLink(address):
		return ByMailedLink
	}
	return BySharedLink
}

// Verification returns the evidence as results name it.
func (e Evidence) Verification() wire.Verification {
	switch e {
	case ByCode:
		return wire.VerifyEmail
	case Unconfirmed:
		return wire.VerifyNone
	default:
		return wire.VerifyLink
	}
}
