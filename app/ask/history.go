package ask

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// A revised approval keeps so many of the versions that its people were last shown, and of the newest comments.
const (
	maxEarlierVersions = 10
	maxEarlierComments = 100
)

// History is what a revised approval shows one of its people of the requests before it.
type History struct {
	// Version is the last that they decided on, if Decided. Otherwise it is the first that they were asked about, or else the previous one.
	Version store.Content
	MadeAt  time.Time
	Decided bool
	// Prefill is their own in that version.
	Prefill  string
	Comments []wire.EarlierDecision
}

// historyOf returns nil where the earlier versions have been erased.
func historyOf(tx *store.Tx, r *lifecycle.Request, p *store.Recipient, carryover store.Carryover) (*History, error) {
	v, err := tx.EarlierVersion(r.Seq, cmp.Or(carryover.Version, r.Revises))
	if err != nil {
		return nil, store.IgnoreMissing(err)
	}
	h := &History{MadeAt: v.CreatedAt, Decided: carryover.Decided, Prefill: carryover.SeenPrefill, Version: store.Content{
		Title: v.Title, Requester: v.Requester, Description: v.Description, Reason: v.Reason,
		Details: v.Details, Schema: v.Schema, Sections: v.Sections, Prefill: v.Prefill, Attachments: v.Attachments,
	}}
	if carryover.Version == "" { // they had none, so theirs is no change
		h.Prefill = p.Prefill
	}
	comments, err := tx.EarlierComments(r.Seq)
	for _, c := range comments {
		h.Comments = append(h.Comments, results.DescribeEarlierComment(c))
	}
	return h, err
}

func versionOf(r *store.Request, c store.Content) store.EarlierVersion {
	return store.EarlierVersion{
		RequestID: r.ID, CreatedAt: r.CreatedAt, Title: c.Title, Requester: c.Requester, Description: c.Description, Reason: c.Reason,
		Details: c.Details, Schema: c.Schema, Sections: c.Sections, Prefill: c.Prefill, Attachments: c.Attachments,
	}
}

// inheritHistory notes for each approver the version to compare with. When someone opens a link is not kept, so that is the one
// which they last decided on: whatever they may have missed since is then among the changes.
func (c *candidate) inheritHistory(tx *store.Tx, selves []*store.Recipient) error {
	from := c.predecessor
	c.versions = []store.EarlierVersion{versionOf(&from.Request.Request, from.content)}
	c.carryovers, c.files = make([]store.Carryover, len(selves)), make([][]fileCopy, len(selves))
	for i, self := range selves {
		if self == nil {
			continue
		}
		seen, err := from.lastSeen(tx, self)
		if err != nil {
			return err
		}
		kept, err := c.keepVersion(tx, self.RequestSeq, seen.Version)
		if err != nil {
			return err
		}
		if kept {
			c.carryovers[i] = seen
		}
		c.carryovers[i].Follows = self.Seq
	}
	return nil
}

// lastSeen returns a carryover without a Version for someone whose turn never came.
func (from *predecessor) lastSeen(tx *store.Tx, p *store.Recipient) (store.Carryover, error) {
	brought, broughtErr := tx.Carryover(p.Seq)
	r, requestErr := tx.Request(p.RequestSeq)
	neverAsked := p.RequestSeq == from.Seq && from.IsUpcoming(p)
	if !p.Responded && (brought.Version != "" || neverAsked) {
		return brought, broughtErr
	}
	return store.Carryover{Version: r.ID, Decided: p.Responded, SeenPrefill: p.Prefill}, errors.Join(broughtErr, requestErr)
}

// keepVersion copies the version with an id, which is a request or one of that request's own copies, and reports whether the candidate has it.
func (c *candidate) keepVersion(tx *store.Tx, requestSeq int64, id string) (bool, error) {
	if slices.ContainsFunc(c.versions, func(v store.EarlierVersion) bool { return v.RequestID == id }) {
		return true, nil
	}
	if id == "" || len(c.versions) == maxEarlierVersions {
		return false, nil
	}
	r, requestErr := tx.Request(requestSeq)
	content, contentErr := tx.Content(requestSeq)
	version, err := versionOf(&r, content), errors.Join(requestErr, contentErr)
	if err == nil && r.ID != id {
		version, err = tx.EarlierVersion(requestSeq, id)
	}
	if err != nil {
		return false, store.IgnoreMissing(err)
	}
	c.versions = append(c.versions, version)
	return true, nil
}

// inheritComments copies to a revision what was said of its predecessor, and of those before that. A bare approval says nothing of a new version.
func (s *Service) inheritComments(tx *store.Tx, requestSeq int64, from *lifecycle.Request) error {
	comments, commentsErr := tx.EarlierComments(from.Seq)
	decisions, decisionsErr := results.EarlierDecisions(tx, from)
	if err := errors.Join(commentsErr, decisionsErr); err != nil {
		return err
	}
	for _, d := range decisions {
		if d.Comment != "" || d.Decision == wire.DecisionDeclined {
			comments = append(comments, store.EarlierComment{
				Stage: d.Stage, Decision: string(d.Decision), ChangesRequested: d.ChangesRequested, Unverified: d.Unverified,
				SubmittedAt: d.SubmittedAt, Name: d.Name, Email: d.Email, Comment: d.Comment,
			})
		}
	}
	for i, comment := range comments[max(0, len(comments)-maxEarlierComments):] {
		comment.RequestSeq, comment.Number = requestSeq, i+1
		if err := tx.InsertEarlierComment(comment, s.core.Keyring.EmailHash(comment.Email)); err != nil {
			return err
		}
	}
	return nil
}
