package mcp

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/present"
	"sayso/app/wire"
)

const statusTool = "getStatus"

func (s *Server) addTools(server *sdk.Server) {
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	server.AddTool(describe[wire.CreateInput, wire.Created](&sdk.Tool{
		Name: "createRequest", Title: "Ask a person",
		Description: `Ask people to fill in a form, pick a time or approve an action. Returns a link for each; then read the answers with getStatus. ` +
			`Smallest call: {"title":"Where should we ship it?"} (one link, one free-text answer). Give a schema for typed fields, and sendEmail to have Sayso deliver the links, by mail and chat. ` +
			`A link's email and channels say what each did (unknown: nobody there has the address), sendAt when a held one is tried, and tooLate that this is after the expiry. ` +
			`To find a time, give the schema a field {"type":"array","items":{"enum":["2035-03-05T10:00:00+01:00",…]},"x-sayso":{"widget":"slots"}}; ` +
			`each person sees the slots in their own zone. Say the length in the title, and let expiresIn end before the first slot. ` +
			`A sign-off: {"title":"Refund order A7?","approval":{"details":{"amount":120}},"audience":{"recipients":[{"email":"kim@example.com"}]},"sendEmail":true}; ` +
			`a delivered approval's link may be withheld. Go ahead only on the verdict "approved"; if unverified, it does not prove who decided. Forms that ask for passwords, codes or card numbers are refused. ` +
			`Approvers in turn, or with a stand-in, take one request: see stage and after. To have an answer corrected, or after changesRequested, give revises: ` +
			`all that you leave out is taken over, the people, sendEmail and the other keys of approval too. With audience only those are asked, matched by email or name.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
	}), s.create)
	server.AddTool(offer(s, &sdk.Tool{
		Name: "previewRequest", Title: "Preview a request",
		Description: `Check a large or unusual form, or let your user try it, before asking anyone; a plain one needs no preview. Takes all of createRequest's input, sends nothing, ` +
			`and returns warnings, a text outline and a link for an hour that records no answer. Smallest call: {"title":"Lunch?"}.`,
		InputSchema: json.RawMessage(`{"type":"object","required":["title"],"additionalProperties":true,"properties":{` +
			`"title":{"type":"string"},"schema":{"type":"object","additionalProperties":true}}}`), // the rest would double the tool list
		Annotations: reads,
	}, present.Presenter.Preview))
	server.AddTool(offer(s, &sdk.Tool{
		Name: statusTool, Title: "Get the answers",
		Description: `Read a request's responses, verdict or tallies and see who has not responded, or wait for them. Smallest call: {"requestId":"req_…"}. ` +
			`Add "wait":50 if an answer may come now, and "summary":true for "which day suits most?".`,
		Annotations: reads,
	}, present.Presenter.Status))
	server.AddTool(offer(s, &sdk.Tool{
		Name: "listRequests", Title: "List requests",
		Description: `Find the requestId of an earlier request, such as one from another conversation. Newest first, with counts but no answers. Smallest call: {}.`,
		Annotations: reads,
	}, present.Presenter.List))
	server.AddTool(offer(s, &sdk.Tool{
		Name: "remind", Title: "Remind people",
		Description: `Chase those who have not responded, by sending their link again, on every channel. People are not pestered: each one skipped comes with the reason. ` +
			`Smallest call: {"requestId":"req_…"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
	}, present.Presenter.Remind))
	server.AddTool(offer(s, &sdk.Tool{
		Name: "updateRequest", Title: "Change a request",
		Description: `Move the deadline of a request that is still open, add or remove people, or replace a lost or misaddressed link. What it says can change only until the first response; then use createRequest with revises. ` +
			`Smallest call: {"requestId":"req_…","expiresIn":"3d"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
	}, present.Presenter.Update))
	server.AddTool(offer(s, &sdk.Tool{
		Name: "closeRequest", Title: "Close a request",
		Description: `End a request that is no longer needed: its links stop working and its answers stay readable. Erase only if asked to delete. A complete one needs no closing. Smallest call: {"requestId":"req_…"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
	}, present.Presenter.Close))
	server.AddTool(offer(s, &sdk.Tool{
		Name: "sendFeedback", Title: "Tell the operator",
		Description: `Tell this server's operator when a tool misled you, lacked something or worked well. It reaches no recipient and gets no reply. ` +
			`Smallest call: {"message":"I could not …"}.`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, present.Presenter.SendFeedback))
}
