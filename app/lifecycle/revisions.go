package lifecycle

import (
	"sayso/app/approval"
	"sayso/store"
)

// revisionsKept bounds what an agent's updates leave behind. A page that is older is told only that there was a change.
const revisionsKept = 20

// Revise begins a new revision, which puts every open page out of date. Call it before
// the change, with the content as it was: it keeps what the page showed, by which such a page's post is read.
func (r *Request) Revise(before store.Content) error {
	var outcome approval.Outcome
	if r.Approval != nil {
		outcome = r.Outcome()
	}
	if err := r.tx.InsertRevision(r.Seq, *r.revision(before, outcome), revisionsKept); err != nil {
		return err
	}
	return r.nextRevision()
}

func (r *Request) nextRevision() (err error) {
	r.Revision, err = r.tx.NextCount(r.Revision)
	return err
}

func (r *Request) revision(content store.Content, outcome approval.Outcome) *store.Revision {
	return &store.Revision{
		Number: r.Revision, Title: content.Title, Description: content.Description, Reason: content.Reason, Schema: content.Schema,
		Sections: content.Sections, Needed: outcome.Needed, People: outcome.Size,
	}
}
