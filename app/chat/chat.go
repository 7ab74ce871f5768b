// Package chat puts a request to the agent's own user, as a question that their client shows.
package chat

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"sayso/app/ask"
	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
)

// After so many tries the page's help is needed.
const mostRounds = 3

// Service carries out the operations.
type Service struct {
	core *core.Core
	ask  *ask.Service
}

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c, ask.New(c)} }

// Reply is what became of a Question.
type Reply struct {
	State   string
	Action  Action
	Content wire.JSON
}

// Action is what the user did with a Question. A client that could not put it gives none.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	Cancel  Action = "cancel"
)

// Question returns a new request as a question for the chat, or nil where it needs its page.
// lists says whether the client can show a choice of several.
func (s *Service) Question(ctx context.Context, created wire.Created, lists bool) (*Question, error) {
	// A repeated call finds the request as it is now: its person may have been erased, or others added.
	if len(created.Links) != 1 || created.Links[0].URL == "" {
		return nil, nil
	}
	c, err := s.open(ctx, path.Base(created.Links[0].URL))
	if err != nil || !c.flat || c.Refusal != nil || c.needsPage() {
		return nil, err
	}
	if !lists && slices.ContainsFunc(c.fields, func(f form.ElicitationField) bool { return f.Items != nil }) {
		return nil, nil
	}
	return c.question(1, nil), nil
}

var errGone = fault.New(fault.NotFound, "The request that this reply is for is gone. Call createRequest afresh.")

// Reply records what the user said, and returns the request's id. Where that is no valid answer, it returns the question to put again.
func (s *Service) Reply(ctx context.Context, p identity.Principal, reply Reply) (requestID string, again *Question, err error) {
	var token string
	var revision, round int
	_, _ = fmt.Sscan(reply.State, &token, &revision, &round) // a damaged state leads to no link
	c, err := s.open(ctx, token)
	if fault.Is(err, fault.NotFound) {
		return "", nil, errGone
	}
	if err != nil {
		return "", nil, err
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		if c.Recipient == nil || !act.Sees(&c.Request) {
			return errGone
		}
		return nil
	})
	if err != nil || c.needsPage() || reply.Action != Accept && reply.Action != Decline {
		return c.Request.ID, nil, err
	}
	_, err = s.ask.Submit(ctx, c.Link, c.submission(reply, revision))
	if err == nil {
		return c.Request.ID, nil, nil
	}
	refusal := fault.From(err)
	if refusal.Cause != nil {
		return "", nil, err
	}
	mendable := len(refusal.Fields) > 0 || refusal.Code == fault.Updated
	if mendable && c.flat && round < mostRounds {
		return c.Request.ID, c.question(round+1, refusal), nil
	}
	return c.Request.ID, nil, nil
}

func (s *Service) open(ctx context.Context, token string) (*conversation, error) {
	l, err := s.ask.Link(ctx, token)
	if err != nil {
		return nil, err
	}
	f, err := s.ask.Form(l)
	if err != nil {
		return nil, err
	}
	return newConversation(l, token, f, s.core.Locales.Pick(l.Content.Locale)), nil
}

func (c *conversation) submission(reply Reply, revision int) ask.Submission {
	sub := ask.Submission{Decision: wire.DecisionDeclined, Revision: &revision, Locale: c.words}
	if reply.Action == Decline {
		return sub
	}
	data := c.typed(reply.Content)
	sub.Decision = wire.DecisionAnswered
	if c.Approval != nil {
		sub.Decision, sub.Comment = wire.Decision(data.Delete(decisionKey).Str()), data.Delete(commentKey).Str()
	}
	sub.Data = data.JSON()
	return sub
}

// typed reads a reply as the page reads its controls: in the form's order, and with blank as absent.
func (c *conversation) typed(content wire.JSON) *jsontree.Value {
	given, data := jsontree.Stored(string(content)), jsontree.NewObject()
	for _, field := range c.fields {
		value := given.Get(field.Key)
		if value.Is(jsontree.String) && field.Enum == nil {
			value.Text = strings.TrimSpace(strings.ReplaceAll(value.Text, "\r\n", "\n"))
		}
		if value != nil && !value.Is(jsontree.Null) && (!value.Is(jsontree.String) || value.Text != "") {
			data.Set(field.Key, value)
		}
	}
	return data
}
