package dashboard

import "time"

// SignInPage offers the ways to get a link.
type SignInPage struct {
	Frame
	CanMail      bool
	Next         string // the page to go on to, below Root
	Email, Error string
	Spent        bool // they came by a link that no longer works
}

// SignInsPage lists the browsers that are signed in.
type SignInsPage struct {
	Frame
	SignIns []SignIn
}

// SignIn is one browser's.
type SignIn struct {
	ID, Who      string
	Since, Until time.Time
	Own          bool
}
