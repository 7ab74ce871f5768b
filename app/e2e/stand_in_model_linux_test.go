package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

func jsonText(value any) string { return string(must(json.Marshal(value))) }

// toolCall is what a stand-in model asks its client to run.
type toolCall struct {
	name      string
	namespace string // Codex keeps each MCP server's tools in one
	arguments object
	freeText  string // in place of arguments, for Codex's patches
}

// standInModel makes one tool call, and ends its turn once it has the result. It speaks the APIs of all three clients.
type standInModel struct {
	URL  string
	call toolCall
	// beforeCall runs when the client has started up, and has yet to hear of the call.
	beforeCall func()

	mu   sync.Mutex
	told string
}

func startStandInModel(t *testing.T) *standInModel {
	m := &standInModel{beforeCall: func() {}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.api(`"type":"tool_result"`, anthropicReply))
	mux.Handle("POST /v1/responses", m.api(`_call_output"`, openAIReply))
	mux.Handle("POST /v1beta/models/stand-in:streamGenerateContent", m.api(`"functionResponse":`, geminiReply))
	listener := httptest.NewServer(mux)
	t.Cleanup(listener.Close)
	m.URL = listener.URL
	return m
}

// api serves an API whose requests hold a tool's result from resultMark on. The reply gets no call once the turn is to end.
func (m *standInModel) api(resultMark string, reply func(*toolCall) []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has gone
		}
		var call *toolCall
		m.mu.Lock()
		if strings.Contains(string(body), resultMark) {
			m.told = sinceCall(body)
		} else {
			m.beforeCall()
			call = &m.call
		}
		m.mu.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range reply(call) {
			if event["type"] != nil {
				fmt.Fprintf(w, "event: %s\n", event["type"])
			}
			fmt.Fprintf(w, "data: %s\n\n", jsonText(event))
		}
	}
}

const standInCallID = "call_of_the_stand_in"

// sinceCall returns the messages of a request that follow the model's call.
func sinceCall(body []byte) string {
	var sent struct{ Messages, Input, Contents []json.RawMessage }
	must(0, json.Unmarshal(body, &sent))
	messages := slices.Concat(sent.Messages, sent.Input, sent.Contents)
	call := slices.IndexFunc(messages, func(message json.RawMessage) bool { return strings.Contains(string(message), standInCallID) })
	return jsonText(messages[call+1:])
}

// heard returns what the client has told the model since its call, as JSON, or "" if it never got that far.
func (m *standInModel) heard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.told
}

func anthropicReply(call *toolCall) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": standInCallID, "name": call.name, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": jsonText(call.arguments)}
		stop = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + stop, "type": "message", "role": "assistant", "model": "stand-in", "content": []object{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIReply(call *toolCall) []object {
	var item object
	switch {
	case call == nil:
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
	case call.freeText != "":
		item = object{"type": "custom_tool_call", "call_id": standInCallID, "name": call.name, "input": call.freeText}
	default:
		item = object{"type": "function_call", "call_id": standInCallID, "name": call.name, "arguments": jsonText(call.arguments)}
		if call.namespace != "" {
			item["namespace"] = call.namespace
		}
	}
	return []object{{"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": object{"id": "resp_1"}}}
}

func geminiReply(call *toolCall) []object {
	part := object{"text": "Done."}
	if call != nil {
		part = object{"functionCall": object{"id": standInCallID, "name": call.name, "args": call.arguments}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}
