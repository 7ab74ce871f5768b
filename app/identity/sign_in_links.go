package identity

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"strings"
	"time"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/outbox"
	"sayso/store"
)

// LinkLife is how long a one-time link waits to be used.
const LinkLife = 15 * time.Minute

// Link returns a one-time link to the dashboard, for whoever runs a command.
func (s *SignIns) Link(ctx context.Context, p Principal) (link string, err error) {
	err = Do(ctx, s.core, p, AdminLink, func(act *Act) error {
		site, err := act.Tx.Site()
		if err != nil {
			return err
		}
		if site.BaseURL == "" {
			return fault.New(fault.Conflict, "Sayso has not served from this data directory yet, so the dashboard has no address. Start sayso serve first.")
		}
		// The audit log gives this name to all that the browser goes on to do.
		row := store.SignIn{Area: string(Dashboard), Actor: strings.TrimSuffix(act.Actor(), commandSuffix) + " (admin link)"}
		err = s.insertLink(act.Tx, &row)
		link = s.linkURL(site, row)
		act.Done("")
		return err
	})
	return link, err
}

// LinkOrder asks for a one-time link by mail. Next is the page that follows the sign-in, or "".
type LinkOrder struct {
	Area                Area
	Address, Lang, Next string
}

// MailLink queues a link for any address alike, so that neither the reply nor its timing tells who is known here.
// Whether it is sent is decided when its turn comes.
func (s *SignIns) MailLink(ctx context.Context, order LinkOrder) error {
	if !s.core.Config.MailsSignIns() {
		return fault.New(fault.Conflict, "This server mails no sign-in links.")
	}
	row := store.SignIn{Area: string(order.Area), EmailHash: s.core.Keyring.EmailHash(order.Address), Lang: order.Lang, Next: order.Next}
	if order.Area == Inbox {
		row.Email = order.Address
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		if err := s.countMail(tx, &row); err != nil {
			return err
		}
		if err := s.insertLink(tx, &row); err != nil {
			return err
		}
		return tx.InsertJob(outbox.SignInMail(row))
	})
}

// countMail holds a new link to limits.sign_in_mails across nodes and restarts. Each link carries the count on, for as long as it waits to be used.
func (s *SignIns) countMail(tx *store.Tx, row *store.SignIn) error {
	limits, now := s.core.Config.Limits, s.core.Now()
	if !limits.Enabled {
		return nil
	}
	earlier, err := tx.SignInsByEmail(row.EmailHash)
	if err != nil {
		return err
	}
	rests := now
	for _, link := range earlier {
		at, _ := time.Parse(time.RFC3339Nano, link.LimitRestsAt)                                     // a sign-in has none
		if link.Area == row.Area && !link.CreatedAt.After(now.Add(time.Minute)) && at.After(rests) { // the clock may have been put back
			rests = at
		}
	}
	rests = rests.Add(limits.SignInMails.Per / time.Duration(limits.SignInMails.Count))
	if wait := rests.Sub(now) - limits.SignInMails.Per; wait > 0 {
		return &fault.Error{Code: fault.RateLimited, RetryAfter: wait, Detail: "Too many sign-in links have been asked for this address (limits.sign_in_mails)."}
	}
	row.LimitRestsAt = rests.Format(time.RFC3339Nano)
	return nil
}

func (s *SignIns) insertLink(tx *store.Tx, row *store.SignIn) error {
	now := s.core.Now()
	row.ID, row.CreatedAt, row.ExpiresAt = rand.Text(), now, now.Add(LinkLife)
	return tx.InsertSignIn(row, keyring.Hash(s.core.Keyring.SignInLinkToken(row.ID)))
}

func (s *SignIns) linkURL(site store.Site, row store.SignIn) string {
	link := site.BaseURL + Area(row.Area).SignInPath() + "/" + s.core.Keyring.SignInLinkToken(row.ID)
	if row.Next == "" {
		return link
	}
	return link + "?" + url.Values{"next": {row.Next}}.Encode()
}

// MailedLink is a link as its mail has it.
type MailedLink struct {
	Area               Area
	Address, Lang, URL string
	Until              time.Time
}

// LinkToMail returns the link that MailLink queued. It returns store.ErrNotFound once that is of no more use,
// and for an address that has nothing to sign in to, or anyone could have this server write to anyone.
func (s *SignIns) LinkToMail(tx *store.Tx, seq int64) (MailedLink, error) {
	row, rowErr := tx.SignIn(seq)
	site, siteErr := tx.Site()
	known, knownErr := s.hasInbox(tx, row)
	if err := errors.Join(rowErr, siteErr, knownErr); err != nil {
		return MailedLink{}, err
	}
	if !s.holds(row) || Area(row.Area) == Inbox && !known {
		return MailedLink{}, store.ErrNotFound
	}
	return MailedLink{Area: Area(row.Area), Address: s.who(row), Lang: row.Lang, URL: s.linkURL(site, row), Until: row.ExpiresAt}, nil
}

// hasInbox reports whether a link's address has been asked something, may be asked as one of a group, or has a deputy or is one.
func (s *SignIns) hasInbox(tx *store.Tx, row store.SignIn) (bool, error) {
	known, err := tx.KnowsPerson(row.EmailHash)
	return known || s.core.Config.Names(row.Email), err
}

// Peek returns whom a link would sign in, and leaves it as it is.
func (s *SignIns) Peek(ctx context.Context, area Area, link string) (SignIn, error) {
	row, err := s.read(ctx, area, link, false)
	return s.describe(row), err
}

// Spend uses a link up, and returns the cookie of a new sign-in. The nonce is that of the page whose
// button was pressed. The same page gets the same cookie again, since a double click drops the first reply.
func (s *SignIns) Spend(ctx context.Context, area Area, link, nonce string) (cookie string, err error) {
	if len(nonce) < len(rand.Text()) { // anyone who finds the spent link could guess it
		nonce = rand.Text()
	}
	cookie = s.core.Keyring.SignInCookie(link, nonce)
	var unspent store.SignIn
	look := func(tx *store.Tx) (err error) {
		unspent = store.SignIn{}
		repeated, err := s.justAdmitted(tx, area, cookie)
		if err == nil && !repeated {
			unspent, err = s.find(tx, area, link, false)
		}
		return err
	}
	if err := s.core.Read(ctx, look); err != nil { // so that guesses do not take the writer
		return "", err
	}
	return cookie, s.core.Write(ctx, func(tx *store.Tx) error {
		if err := look(tx); err != nil {
			return err
		}
		if unspent.Seq == 0 {
			return nil
		}
		holder := store.SignIn{Area: unspent.Area, EmailHash: unspent.EmailHash, Email: unspent.Email, Actor: unspent.Actor}
		return errors.Join(tx.DeleteSignIn(unspent.Seq), s.admit(tx, holder, cookie))
	})
}
