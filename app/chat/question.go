package chat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
)

// A longer question is read better on the page.
const longestQuestion = 6000

// The fields that an approval adds.
const (
	decisionKey = "decision"
	commentKey  = "comment"
)

// Question is a request as a chat client puts it to its user.
type Question struct {
	Message string
	Schema  wire.JSON
	// State comes back with the reply. It holds the link's token, so it cannot be
	// forged, and lets its holder do no more than the link would.
	State string
}

// conversation is a link whose person is in the chat.
type conversation struct {
	*ask.Link
	token  string
	words  *locale.Locale
	fields []form.ElicitationField
	// flat says whether a client can show it.
	flat bool
}

func newConversation(l *ask.Link, token string, f *form.Form, words *locale.Locale) *conversation {
	c := &conversation{Link: l, token: token, words: words}
	c.fields, c.flat = f.ElicitationFields(l.Env(words, time.UTC))
	if l.Approval != nil {
		// Some clients accept a form without fields by themselves, so approving takes a choice.
		c.flat = c.flat && !f.HasField(decisionKey) && !f.HasField(commentKey)
		c.fields = append(c.fields, form.ElicitationField{
			Key: decisionKey, Required: true, Type: "string", Title: words.T("approval.decision"),
			Enum:      []string{string(wire.DecisionApproved), string(wire.DecisionDeclined)},
			EnumNames: []string{words.T("approval.approved"), words.T("approval.declined")},
		}, form.ElicitationField{Key: commentKey, Type: "string", Title: words.T("approval.comment"), MaxLength: ask.MaxComment})
	}
	c.flat = c.flat && (l.Correction == nil || len(l.Correction.Editable) == 0) // a client cannot lock a field
	c.flat = c.flat && l.Content.Attachments == ""                              // only the page shows them
	c.flat = c.flat && len(c.fields) > 0 && len(l.Content.Details) <= longestQuestion && len(c.message(nil)) <= longestQuestion
	return c
}

// needsPage reports whether a decision takes a code or a sign-in, which a chat cannot give.
func (c *conversation) needsPage() bool {
	return c.Approval != nil && c.Approval.Verify != wire.VerifyNone
}

func (c *conversation) question(round int, refusal *fault.Error) *Question {
	properties, required := jsontree.NewObject(), []string{}
	for _, field := range c.fields {
		properties.Set(field.Key, jsontree.Stored(string(wire.Encode(field))))
		if field.Required {
			required = append(required, field.Key)
		}
	}
	return &Question{
		Message: c.message(refusal), State: fmt.Sprint(c.token, " ", c.Request.Revision, " ", round),
		Schema: fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s}`, properties.JSON(), wire.Encode(required)),
	}
}

func (c *conversation) message(refusal *fault.Error) string {
	t := c.words.T
	paragraphs := []string{c.Content.Title, c.Content.Description, c.Content.Reason}
	if c.Approval != nil {
		for i, text := range paragraphs {
			paragraphs[i] = render.Revealed(text)
		}
	}
	if c.Content.Details != "" {
		paragraphs = append(paragraphs, t("approval.details")+t("page.colon")+"\n"+render.PlainValue(jsontree.Stored(c.Content.Details)))
	}
	if refusal != nil {
		notice := t("page.checkAgain")
		if refusal.Code == fault.Updated && c.Approval != nil {
			notice = t("approval.updated")
		}
		paragraphs = append(paragraphs, notice)
		for _, f := range refusal.Fields {
			if refusal.Code == fault.LooksLikeSecret {
				f.Detail = t("page.noSecrets")
			}
			paragraphs = append(paragraphs, c.labelOf(f.Pointer)+f.Detail)
		}
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}

func (c *conversation) labelOf(pointer string) string {
	for _, field := range c.fields {
		if jsontree.Within(pointer, jsontree.Pointer("", field.Key)) {
			return field.Title + c.words.T("page.colon") + " "
		}
	}
	return ""
}
