package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/chat"
	"sayso/app/rpc"
	"sayso/app/wire"
)

const (
	// From this version on, a question is a result, and the client calls again with the reply.
	roundTripProtocol = rpc.StatelessProtocol
	// From this one on, a form may have a choice of several.
	listsProtocol = "2025-11-25"
	questionID    = "answer"
)

// create is the handler of createRequest, which may put its request to the person in the chat.
func (s *Server) create(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	out, question, err := s.createOrReply(ctx, req)
	for err == nil && question != nil {
		params := &sdk.ElicitParams{Mode: "form", Message: question.Message, RequestedSchema: json.RawMessage(question.Schema)}
		if req.ProtocolVersion() >= roundTripProtocol {
			return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionID: params}, RequestState: question.State}, nil
		}
		// The SDK would ask an older client too, but if that failed the agent would never get the link.
		// It also fails where the answer breaks the bounds that the client was given.
		answer, _ := req.Session.Elicit(ctx, params)
		out, question, err = s.reply(ctx, question.State, answer)
	}
	return s.respond(ctx, req.Params.Name, out, err), nil
}

func (s *Server) createOrReply(ctx context.Context, req *sdk.CallToolRequest) (out wire.Created, question *chat.Question, err error) {
	if state := req.Params.RequestState; state != "" {
		answer, _ := req.Params.InputResponses[questionID].(*sdk.ElicitResult)
		return s.reply(ctx, state, answer)
	}
	in, err := arguments[wire.CreateInput](req)
	if err == nil {
		out, err = s.presenter(ctx).Create(ctx, principalOf(ctx), in)
	}
	if err == nil && out.InChat && showsForms(req.ClientCapabilities()) {
		question, err = s.Chat.Question(ctx, out, req.ProtocolVersion() >= listsProtocol)
	}
	return out, question, err
}

func showsForms(c *sdk.ClientCapabilities) bool {
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

// reply passes on the user's answer, which is nil if the client could not ask. It returns the call's result, or the question to put again.
func (s *Server) reply(ctx context.Context, state string, answer *sdk.ElicitResult) (wire.Created, *chat.Question, error) {
	reply := chat.Reply{State: state}
	if answer != nil {
		reply.Action, reply.Content = chat.Action(answer.Action), wire.Encode(answer.Content)
	}
	requestID, again, err := s.Chat.Reply(ctx, principalOf(ctx), reply)
	if err != nil || again != nil {
		return wire.Created{}, again, err
	}
	out, err := s.presenter(ctx).AfterChat(ctx, principalOf(ctx), requestID, reply.Action == chat.Cancel)
	return out, nil, err
}
