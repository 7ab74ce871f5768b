package approval

import "sayso/app/wire"

// Proof says who gets an approver's link, and what their decision needs besides.
type Proof string

// The proofs. Someone who is signed in with their address needs no code.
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
	// SSO gives the caller every link, and everyone needs a recent sign-in at the provider.
	SSO Proof = "sso"
	// SSOAndLinkByMail is SSO that gives the caller no link.
	SSOAndLinkByMail Proof = "sso and link by mail"
)

// Asking is what decides a new approval's Proof.
type Asking struct {
	Verify                        wire.Verification // "" where the caller did not say
	SendEmail, CanDeliver, InChat bool
}

// Proof sees to it that, unless the caller says otherwise, it cannot decide for someone who has an address.
func (a Asking) Proof() Proof {
	switch {
	case a.Verify == wire.VerifySSO && a.SendEmail && a.CanDeliver:
		return SSOAndLinkByMail
	case a.Verify == wire.VerifySSO:
		return SSO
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
func (p Proof) NeedsAddress() bool { return p == Code || p == CodeAndLinkByMail || p.NeedsSSO() }

// NeedsSSO reports whether only a sign-in at the provider will do.
func (p Proof) NeedsSSO() bool { return p == SSO || p == SSOAndLinkByMail }

// NeedsCode reports whether the decision of someone with this address, or with none, must be confirmed by a code unless they are signed in.
func (p Proof) NeedsCode(address string) bool {
	return p == Code || p == CodeAndLinkByMail || p == CodeIfAddress && address != ""
}

// Verification returns what a decision needs besides the link, as a request names it.
func (p Proof) Verification(address string) wire.Verification {
	switch {
	case p.NeedsSSO():
		return wire.VerifySSO
	case p.NeedsCode(address):
		return wire.VerifyEmail
	}
	return wire.VerifyNone
}

// HidesEveryLink reports whether Sayso alone can bring anyone their link.
func (p Proof) HidesEveryLink() bool { return p == CodeAndLinkByMail || p == SSOAndLinkByMail }

// HidesLink reports whether the link of someone with this address, or with none, is kept from the caller.
func (p Proof) HidesLink(address string) bool {
	return p.HidesEveryLink() || p == LinkByMail && address != ""
}

// Accepts reports whether a decision or a delegation with some evidence may count. A stricter key can undo one that did.
func (p Proof) Accepts(e Evidence) bool {
	switch {
	case p.NeedsSSO():
		return e == BySSO
	case p.NeedsAddress():
		return e == ByCode || e == BySignIn || e == BySSO
	}
	return true
}

// Evidence is what shows that a decision is its person's.
type Evidence string

// The kinds of evidence.
const (
	Unconfirmed  Evidence = "unconfirmed" // it needs more than the link, and has not had that
	BySharedLink Evidence = "shared link" // the caller held the link too
	ByMailedLink Evidence = "mailed link"
	ByCode       Evidence = "code"
	BySignIn     Evidence = "sign-in" // with their address, by mail or at the provider
	BySSO        Evidence = "sso"
)

// EvidenceOfLink returns what a decision has that comes with nothing but the link.
func (p Proof) EvidenceOfLink(address string) Evidence {
	switch {
	case p.Verification(address) != wire.VerifyNone:
		return Unconfirmed
	case p.HidesLink(address):
		return ByMailedLink
	}
	return BySharedLink
}

// EvidenceOfSignIn returns what a decision has from someone who is signed in with their seat's address.
// It is BySSO only where that was asked for, so a caller who asked for "email" is told "email".
func (p Proof) EvidenceOfSignIn(recentAtProvider bool) Evidence {
	switch {
	case !p.NeedsSSO():
		return BySignIn
	case recentAtProvider:
		return BySSO
	}
	return Unconfirmed
}

// Verification returns the evidence as results name it.
func (e Evidence) Verification() wire.Verification {
	switch e {
	case BySSO:
		return wire.VerifySSO
	case ByCode, BySignIn:
		return wire.VerifyEmail
	case Unconfirmed:
		return wire.VerifyNone
	default:
		return wire.VerifyLink
	}
}
