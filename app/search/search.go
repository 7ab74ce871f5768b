// Package search finds requests. Their text is encrypted, so no index can help: it is read and compared, within a budget.
package search

import (
	"context"
	"slices"
	"strings"

	"sayso/app/core"
	"sayso/store"
)

// The work of a search is counted in rough microseconds, so that the same data always gives the same page.
const (
	candidateCost = 2
	headingCost   = 25
	recipientCost = 5
	bytesPerCost  = 100
	// stretchCost is the most that one read takes on, after which other callers have their turn.
	stretchCost = 3000
)

// Service carries out searches.
type Service struct {
	core  *core.Core
	turns *turns
}

// New returns a Service. A process has one, so that all its searches take turns.
func New(c *core.Core) *Service { return &Service{core: c, turns: newTurns()} }

// Query asks for requests that fit a filter, the newest first.
type Query struct {
	Filter store.RequestFilter
	// Each word of Text, or phrase in quotes, is looked for in the id, the title, the requester, the metadata, and each recipient's name and address.
	Text  string
	Limit int
	// Budget is the work after which the search stops.
	Budget int
	// CallerSeq is the searching key's seq, or 0 for someone who is no key.
	CallerSeq int64
}

// Found is a page of a search.
type Found struct {
	Seqs []int64
	// Next is the Before with which the search goes on, or 0 at its end.
	Next int64
	// Stopped says that the budget ran out, so nothing is known of the requests from Next on.
	Stopped bool
}

// Find runs a query, for a caller whom its operation has authorised.
func (s *Service) Find(ctx context.Context, q Query) (Found, error) {
	w := &walk{Query: q, folder: folder{}}
	w.terms = readTerms(w.folder, q.Text)
	for !w.ended && len(w.seqs) <= q.Limit && (w.spent < q.Budget || w.within.requestSeq != 0) {
		if err := s.stretch(ctx, w); err != nil {
			return Found{}, err
		}
	}
	switch {
	case len(w.seqs) > q.Limit:
		return Found{Seqs: w.seqs[:q.Limit], Next: w.seqs[q.Limit-1]}, nil
	case w.ended:
		return Found{Seqs: w.seqs}, nil
	}
	return Found{Seqs: w.seqs, Next: w.Filter.Before, Stopped: true}, nil
}

func (s *Service) stretch(ctx context.Context, w *walk) error {
	if len(w.terms) > 0 {
		done, err := s.turns.take(ctx, w.CallerSeq)
		if err != nil {
			return err
		}
		defer done()
	}
	return s.core.Read(ctx, w.advance)
}

// walk is a query under way. Its filter's Before is as far as it has come.
type walk struct {
	Query
	folder folder
	terms  terms
	// missing are the terms that have yet to be found in the request that is being looked at.
	missing terms
	seqs    []int64
	spent   int
	ended   bool
	// within is how far it has come among the people of a request that has too many for one stretch. No cursor can name that place.
	within struct{ requestSeq, recipientSeq int64 }
}

// advance looks at the next stretch of requests.
func (w *walk) advance(tx *store.Tx) error {
	const most = 100
	candidates, err := tx.Candidates(w.Filter, most)
	if err != nil {
		return err
	}
	until, within := w.spent+stretchCost, w.within
	w.within.requestSeq = 0
	for _, c := range candidates {
		if w.spent >= until || len(w.seqs) > w.Limit {
			return nil
		}
		var after int64
		if c.Seq == within.requestSeq {
			after = within.recipientSeq
		}
		matches, err := w.matches(tx, c, after)
		if err != nil || w.within.requestSeq != 0 {
			return err
		}
		if matches {
			w.seqs = append(w.seqs, c.Seq)
		}
		w.Filter.Before = c.Seq
	}
	w.ended = len(candidates) < most
	return nil
}

// matches looks at the people after a seq. If it leaves some for the next stretch, it sets within.
func (w *walk) matches(tx *store.Tx, c store.Candidate, after int64) (bool, error) {
	w.spent += candidateCost
	if !c.Fits || len(w.terms) == 0 {
		return c.Fits, nil
	}
	if after == 0 {
		h, err := tx.Heading(c.Seq)
		if err != nil {
			return false, err
		}
		w.spent += headingCost + len(h.Metadata)/bytesPerCost
		w.missing = slices.Clone(w.terms).notInID(c.ID).notIn(w.folder, h.Title, h.Requester, unescaped(h.Metadata))
	}
	if len(w.missing) == 0 || c.Open {
		return len(w.missing) == 0, nil
	}
	until := w.spent + stretchCost
	err := tx.EachAddressee(c.Seq, after, func(p store.Recipient) bool {
		w.spent += recipientCost + len(p.Prefill)/bytesPerCost
		w.missing = w.missing.notIn(w.folder, p.Name, p.Email)
		if len(w.missing) > 0 && w.spent >= until {
			w.within.requestSeq, w.within.recipientSeq = c.Seq, p.Seq
		}
		return len(w.missing) > 0 && w.spent < until
	})
	return len(w.missing) == 0, err
}

var jsonEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, " ", `\r`, " ", `\t`, " ")

// unescaped returns stored JSON with its texts as people read them.
func unescaped(json string) string {
	if !strings.Contains(json, `\`) { // far quicker than replacing
		return json
	}
	return jsonEscapes.Replace(json)
}
