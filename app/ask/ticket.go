package ask

import (
	"bytes"
	"context"
	"crypto/rand"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

// A ticket is stored with a response, and says where it came from: from which drawing of the page, or under
// which idempotency key. It takes nothing from the answer, or a lost reply and one edit would count a person twice.

const (
	ticketHashBytes = 16
	// unguessableKey is the length from which an idempotency key is taken for its sender's own.
	unguessableKey = 16
)

// errChangedSinceSent is for a page that was recorded, and then sent again with other content.
var errChangedSinceSent = fault.New(fault.AlreadyAnswered, "This page has been sent before. What was changed on it since is not recorded.")

// NewNonce returns what tells one drawing of the link's page from all others.
// Only an open link has a crowd to keep in order: when a named person looked is not kept.
func (l *Link) NewNonce() string {
	if l.Recipient != nil {
		return rand.Text()
	}
	return keyring.Stamp(l.Now) + rand.Text()
}

// FromPage returns the link as the page with a nonce holds it. Once it is reread, it has that page's response.
func (l *Link) FromPage(nonce string) *Link { return l.withTicket(pageTicket(nonce)) }

// OwnsResponse reports whether the link's response came from the page that FromPage names.
func (l *Link) OwnsResponse() bool {
	return l.Response != nil && l.ticket != nil && bytes.Equal(l.Response.Ticket, l.ticket)
}

// Recorded returns the whole of the link's response, to compare a page with, or nil. Once it is no longer
// Recent, only its own page gets that: any other holder of the link could find it out by trying.
func (l *Link) Recorded() *store.Response {
	if l.Recent || l.OwnsResponse() {
		return l.recorded
	}
	return nil
}

func (l *Link) withTicket(ticket []byte) *Link {
	if bytes.Equal(l.ticket, ticket) {
		return l
	}
	link := *l
	link.ticket = ticket
	return &link
}

// ticket returns nil for a submission that cannot be told from its repetition.
func (sub Submission) ticket() []byte {
	if sub.IdempotencyKey != "" {
		return keyring.Hash("key " + sub.IdempotencyKey)[:ticketHashBytes]
	}
	return pageTicket(sub.Nonce)
}

func pageTicket(nonce string) []byte {
	if nonce == "" {
		return nil
	}
	stamp := nonce[:min(len(nonce), keyring.StampLength)]
	return append([]byte(stamp), keyring.Hash(nonce)[:ticketHashBytes]...)
}

// says reports whether an entry holds just what a response does.
func (e *entry) says(r *store.Response) bool {
	return e.Decision == r.Decision && e.ChangesRequested == r.ChangesRequested && e.Data == r.Data && e.Comment == r.Comment
}

// saysAsHeld is says for a decision that waits for its code.
func (e *entry) saysAsHeld(h *store.Held) bool {
	held := store.Response{Decision: h.Decision, ChangesRequested: h.ChangesRequested, Data: h.Data, Comment: h.Comment}
	return e.says(&held) && e.delegate.Email == h.DelegateEmail
}

// firstResponse returns what was recorded under an idempotency key, for a post that does not repeat it, or nil.
// On an open link anyone could try short keys, so those get no more than that there is a response.
func (s *Service) firstResponse(ctx context.Context, l *Link, key string) *store.Response {
	now, err := s.Reread(ctx, l)
	if err != nil || !now.OwnsResponse() {
		return nil
	}
	if now.Recipient == nil && len(key) < unguessableKey {
		now.Response.Data = ""
	}
	return now.Response
}
