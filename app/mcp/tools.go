package mcp

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *Server) addTools() {
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	addTool(s, &sdk.Tool{
		Name: "createRequest", Title: "Ask a person",
		Description: `Ask people outside this chat to fill in a form, or to approve an action. Returns a link for each; then read the answers with getStatus. ` +
			`Smallest call: {"title":"Where should we ship it?"} (one free-text answer). Give a schema for typed fields. ` +
			`For a sign-off give approval, and go ahead only on the verdict "approved". Never ask for passwords, codes or card numbers.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
	}, s.service.Create)
	addTool(s, &sdk.Tool{
		Name: "previewRequest", Title: "Preview a request",
		Description: `Check a large or unusual form before asking anyone. Takes the same input as createRequest, sends nothing, ` +
			`and returns warnings, a text outline and a link for an hour that records no answer. Smallest call: {"title":"…","schema":{…}}.`,
		InputSchema: json.RawMessage(`{"type":"object","required":["title"],"additionalProperties":true,"properties":{` +
			`"title":{"type":"string"},"schema":{"type":"object","additionalProperties":true}}}`), // the rest would double the tool list
		Annotations: reads,
	}, s.service.Preview)
	addTool(s, &sdk.Tool{
		Name: "getStatus", Title: "Get the answers",
		Description: `Read a request's responses and see who has not responded, or wait for them. Smallest call: {"requestId":"req_…","wait":50}.`,
		Annotations: reads,
	}, s.service.Status)
	addTool(s, &sdk.Tool{
		Name: "listRequests", Title: "List requests",
		Description: `Find earlier requests, newest first, such as one from another conversation. Smallest call: {}.`,
		Annotations: reads,
	}, s.service.List)
	addTool(s, &sdk.Tool{
		Name: "remind", Title: "Remind people",
		Description: `Email the link again to those who have not responded. People are not pestered: each one skipped comes with the reason. ` +
			`Smallest call: {"requestId":"req_…"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
	}, s.service.Remind)
	addTool(s, &sdk.Tool{
		Name: "updateRequest", Title: "Change a request",
		Description: `Extend a request, add or remove people, or replace a lost link. What it says can change only until the first response. ` +
			`Smallest call: {"requestId":"req_…","expiresIn":"3d"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
	}, s.service.Update)
	addTool(s, &sdk.Tool{
		Name: "closeRequest", Title: "Close a request",
		Description: `End a request that is no longer needed: its links stop working and its answers stay readable. Smallest call: {"requestId":"req_…"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
	}, s.service.Close)
}
