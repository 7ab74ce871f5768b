package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func addPrompts(server *sdk.Server) {
	const people = "Their names or email addresses"
	addPrompt(server, "address", &sdk.Prompt{
		Name: "collect-details", Title: "Collect details", Description: "Ask someone for details, such as an address, and get them back as JSON.",
		Arguments: []*sdk.PromptArgument{
			{Name: "what", Title: "What is needed", Description: "Such as: a shipping address and a phone number", Required: true},
			{Name: "who", Title: "Who is asked", Description: people},
		},
	}, `Collect these details with Sayso. Call createRequest with a typed field for each detail, and with all that you already know as prefill. `+
		`Then call getStatus with wait, and tell me the answer.`)
	addPrompt(server, "approval", &sdk.Prompt{
		Name: "get-approval", Title: "Get an approval", Description: "Have people sign off an action before it is taken.",
		Arguments: []*sdk.PromptArgument{
			{Name: "action", Title: "The action", Description: "Such as: refund 120 EUR on order A7", Required: true},
			{Name: "who", Title: "Who approves", Description: people},
			{Name: "policy", Title: "How many must approve", Description: "all, any, majority or a number"},
		},
	}, `Get this action approved with Sayso. Call createRequest with the exact action in approval.details; for money, access or deletion add "verify":"email". `+
		`Then call getStatus with wait and "until":"end". Go ahead only if the verdict is "approved".`)
	addPrompt(server, "meeting", &sdk.Prompt{
		Name: "find-a-time", Title: "Find a time", Description: "Poll people on time slots, and see which suits most.",
		Arguments: []*sdk.PromptArgument{
			{Name: "what", Title: "What the time is for", Description: "Such as: a 30-minute kick-off", Required: true},
			{Name: "who", Title: "Who is asked", Description: people},
			{Name: "when", Title: "When it could be", Description: "Such as: next week, mornings in Berlin"},
		},
	}, `Find a time with Sayso. Check today's date, and call createRequest with a handful of slots, each a date-time with its offset. `+
		`Then call getStatus with "summary":true, and tell me which slot suits most and who has not responded.`)
}

// addPrompt offers a job: its steps, what the user gave, and an example to follow.
func addPrompt(server *sdk.Server, example string, prompt *sdk.Prompt, steps string) {
	server.AddPrompt(prompt, func(_ context.Context, req *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		lines := []string{steps, ""}
		for _, a := range prompt.Arguments {
			given := strings.TrimSpace(req.Params.Arguments[a.Name])
			if given == "" && a.Required {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("Give the argument %q. %s.", a.Name, a.Description)}
			}
			lines = append(lines, a.Title+": "+cmp.Or(given, "(not given: take it from our conversation, or ask me)"))
		}
		lines = append(lines, "", "Have Sayso deliver the links (sendEmail) where you have addresses, and otherwise show them to me. An input of this kind looks like this:", readGuide(example+".json"))
		return &sdk.GetPromptResult{
			Description: prompt.Description, Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: strings.Join(lines, "\n")}}},
		}, nil
	})
}
