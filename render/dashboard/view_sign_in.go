package dashboard

import "time"

// SignInPage offers the ways to sign in.
type SignInPage struct {
	Frame
	CanMail      bool
	ProviderURL  string // "" where there is no provider
	Next         string // the page to go on to, below Root
	Email, Error string
	Trouble      SignInTrouble
	// SignedInAs is set where a link has failed a browser that is signed in already.
	SignedInAs string
}

// SignInTrouble is why someone is back at the way in. It travels in a redirect's query, so it is a name and not words.
type SignInTrouble string

// The troubles that are not the provider's.
const (
	LinkSpent   SignInTrouble = "spent"
	NothingDone SignInTrouble = "nothing-done"
)

func (t SignInTrouble) words() string {
	return map[SignInTrouble]string{
		LinkSpent:     "That link has been used or has expired. Get a new one.",
		NothingDone:   "Your sign-in had ended, so nothing was done. Sign in, and do it again.",
		"unreachable": "The sign-in provider could not be reached. Try again in a moment. The server’s log has the cause.",
		"refused":     "The provider did not sign you in. It was cancelled, or your account is not allowed to use this application.",
		"stale":       "That sign-in took too long, or was begun in another browser. Try again.",
		"invalid":     "The provider’s reply could not be accepted. The server’s log has the cause.",
		"unverified":  "The provider does not vouch for your email address, so you are not signed in.",
		"notRecent":   "The provider did not say that you have just signed in. Try again.",
		"noRole":      "Your account has no role here, so you are not signed in. An admin can give it one in admin.roles.",
		"busy":        "You could not be signed in just now. Try again in a minute.",
	}[t]
}

// SignInsPage lists the browsers that are signed in, all or those of one Address.
type SignInsPage struct {
	Frame
	Address, Error string
	// Each list has no more than MostListed.
	Admins, People []SignIn
	Absences       []Absence
	MostListed     int
}

// SignIn is one browser's.
type SignIn struct {
	ID, Who, Method string
	Since, Until    time.Time
	Own             bool
}

// Absence is a time in which someone's approvals go to their deputy.
type Absence struct {
	Who, Deputy string
	From, Until time.Time
}
