package web

import (
	"cmp"
	"net/http"
	"slices"

	"sayso/app/ask"
	"sayso/app/fault"
)

// admit finds the link, within the rate limits. A link that is flooded is
// refused first, before it costs a lookup or what its address has left for other links.
func (v *visit) admit() error {
	v.readToken()
	address := v.Clients.Address(v.r)
	if err := cmp.Or(v.Limits.Link.Check(v.token), v.Limits.OpenLink.Check(v.token)); err != nil {
		return err
	}
	if err := v.Limits.Address.Take(address); err != nil {
		return err
	}
	switch err := v.open(); {
	case fault.Is(err, fault.NotFound):
		return cmp.Or(v.Limits.Failures.Take(address), err)
	case err != nil:
		return err
	case v.link.Request.Open && v.link.Draft != nil: // or each draft would add to what a flood may do
		return v.Limits.OpenLink.Take(v.link.Draft.OriginToken)
	case v.link.Request.Open:
		return v.Limits.OpenLink.Take(v.token)
	}
	return v.Limits.Link.Take(v.token)
}

// prove adds an open link's bot check to a submission.
func (v *visit) prove(sub *ask.Submission, solution []byte) {
	if r := v.link.Request; r.Open {
		sub.Proof = v.BotCheck.Proof(r.ID, solution)
		sub.Unsolved = func() error { return v.Limits.Unsolved.Take(r.ID + " " + v.Clients.Address(v.r)) }
	}
}

// challenge returns a bot check for an open link, and nil for any other.
func (v *visit) challenge() []byte {
	if !v.link.Request.Open {
		return nil
	}
	challenge, _ := v.BotCheck.Challenge(v.link.Request.ID, v.link.Now) // without one the person has the allowance
	return challenge
}

// share lets a page of an allowed origin read the reply, and reports whether it is one.
func (d *door) share(w http.ResponseWriter, r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if !slices.Contains(d.AllowedOrigins, origin) {
		return false
	}
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", origin)
	h.Set("Access-Control-Expose-Headers", "Retry-After, Link")
	h.Set("Vary", "Origin")
	return true
}

func (d *door) preflight(w http.ResponseWriter, r *http.Request) {
	if d.share(w, r) {
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
		w.Header().Set("Access-Control-Allow-Headers", "Content-Type, Idempotency-Key")
		w.Header().Set("Access-Control-Max-Age", "600")
	}
	w.WriteHeader(http.StatusNoContent)
}
