package operator

import (
	"context"
	"strings"
	"time"

	"sayso/app/ask"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// How many bytes a Copy keeps of each part. Together they are under 100 KB.
const (
	copiedLine      = 1000
	copiedText      = 12_000
	copiedQuestions = 48_000
	copiedNames     = 10
)

// Copy is what a request said to someone who reported it. It has only what its agent wrote for everyone: no prefill, no metadata and no person.
// It is stored as JSON.
type Copy struct {
	Title       string        `json:"title"`
	Requester   string        `json:"requester"`
	Description string        `json:"description,omitzero"`
	Reason      string        `json:"reason,omitzero"`
	Details     wire.JSON     `json:"details,omitzero"`
	Attachments []string      `json:"attachments,omitempty"` // their names
	Questions   []form.Prompt `json:"questions,omitempty"`
	// Cut says that the request was too long to be kept whole.
	Cut bool `json:"cut,omitzero"`
}

// copyOf copies a link's request as it was in a revision, or as it is now if that is nil or no longer known. It does schema work, so call it before the write.
func (s *Service) copyOf(ctx context.Context, l *ask.Link, revision *int) (store.ReportCopy, error) {
	content, number := l.Content, l.Request.Revision
	if revision != nil && *revision != number {
		was, err := s.ask.EarlierRevision(ctx, l, *revision)
		if err != nil {
			return store.ReportCopy{}, err
		}
		if was != nil {
			number = was.Number
			content.Title, content.Description, content.Reason, content.Schema, content.Sections = was.Title, was.Description, was.Reason, was.Schema, was.Sections
		}
	}
	c := s.copyContent(content, l.Approval != nil)
	return store.ReportCopy{RequestID: l.Request.ID, Revision: number, Title: c.Title, Whole: wire.Encode(c)}, nil
}

func (s *Service) copyContent(content store.Content, isApproval bool) *Copy {
	c := &Copy{}
	c.Title, c.Requester = c.keep(content.Title, copiedLine), c.keep(content.Requester, copiedLine)
	c.Description, c.Reason = c.keep(content.Description, copiedText), c.keep(content.Reason, copiedText)
	c.Details = wire.Stored(content.Details)
	if start := c.keep(content.Details, copiedText); start != content.Details { // half a value is no JSON, so it is kept as a text
		c.Details = wire.Encode(start)
	}
	attachments := wire.StoredList[wire.Attachment](content.Attachments)
	for _, a := range attachments[:min(len(attachments), copiedNames)] {
		c.Attachments = append(c.Attachments, c.keep(a.Name, copiedLine))
	}
	// A form that cannot be compiled just now must not keep a report from being filed.
	questionsCut := true
	if f, err := s.core.Forms.Stored(lifecycle.Schema(content, isApproval)); err == nil {
		env := form.Env{Locale: s.core.Locales.Pick("en"), Zone: time.UTC, Now: s.core.Now(), Sections: lifecycle.Sections(content)}
		c.Questions, questionsCut = f.Prompts(env, copiedQuestions)
	}
	c.Cut = c.Cut || questionsCut || len(attachments) > copiedNames
	return c
}

// keep returns the start of a text, and notes if that is not all of it.
func (c *Copy) keep(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	c.Cut = true
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}
