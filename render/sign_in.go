package render

import "time"

// The inputs of signing in, and of the inbox's forms.
const (
	InputEmail    = "email"
	InputNext     = "next"      // the page that follows a sign-in
	InputDrawnFor = "drawn-for" // whose page it was, since the browser may have signed in as another
)

// SignInPage offers a person the ways to sign in to their inbox.
type SignInPage struct {
	Frame
	// MailPath takes the address for a link. It and ProviderURL are empty where that is no way in.
	MailPath, ProviderURL string
	Next                  string
	Email, Error, Notice  string
}

// LinkSentPage is the same whether or not the address is known.
type LinkSentPage struct {
	Frame
	Email, AgainURL string
	Life            time.Duration
}

// SpendLinkPage has the button that a mail scanner's GET does not press.
type SpendLinkPage struct {
	Frame
	Email, Nonce string
}

// SignInFirstPage shows an approval that cannot be decided as the browser is signed in.
type SignInFirstPage struct {
	Frame
	Heading
	Email       string // the approver's
	NeedsSSO    bool
	ProviderURL string // "" where there is no provider
	// OtherPerson says that it is signed in as someone else, whom a post to SignOutPath signs out. Next is this page.
	OtherPerson       bool
	SignOutPath, Next string
}

// NextInInbox leads on from one request. Its Item is zero if nothing else waits.
type NextInInbox struct {
	Item     InboxItem
	InboxURL string
}
