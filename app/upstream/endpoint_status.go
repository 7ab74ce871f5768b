package upstream

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"sayso/app/rpc"
)

// mostErrorBytes is how much is read of a response that is no call's reply.
const mostErrorBytes = 64_000

// isRefusal is for the statuses that a server or its proxy gives before it acts, whatever the body says.
func isRefusal(status int) bool {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusProxyAuthRequired,
		http.StatusRequestEntityTooLarge, http.StatusTooManyRequests:
		return true
	}
	return false
}

// refusal quotes the body for the log, without the credentials that a server may repeat there.
func (e *endpoint) refusal(response *http.Response) error {
	const shortestSecret = 8 // hiding a word such as "Bearer" or "1" would only garble the text
	body := strings.TrimSpace(string(errorBody(response)))
	for _, value := range e.headers {
		for word := range strings.FieldsSeq(value) {
			if len(word) >= shortestSecret {
				body = strings.ReplaceAll(body, word, "[hidden]")
			}
		}
	}
	if body == "" {
		return fmt.Errorf("%w: it answered %s", ErrNotSent, response.Status)
	}
	return fmt.Errorf("%w: it answered %s: %.300q", ErrNotSent, response.Status, body)
}

// isBadRequest is for the statuses that may carry a tool's own error, or be about the session. MCP says 404 for a session
// that the server has forgotten, as after a restart, and many servers say 400.
func isBadRequest(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusNotFound
}

// isTemporary is for a stream that is worth asking for again. A server says 409 while it takes an earlier one to be open.
func isTemporary(status int) bool {
	return status == http.StatusConflict || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// checkSession has the connection made anew where the server has forgotten its session, or no longer takes the credentials.
func (e *endpoint) checkSession(ctx context.Context, response *http.Response) {
	status := response.StatusCode
	if status == http.StatusUnauthorized || isBadRequest(status) && e.isSessionGone(ctx) {
		e.conn.lose(fmt.Errorf("it answered %s", response.Status))
	}
}

// isSessionGone asks with a ping, so that one client's bad call does not end the session that all share.
func (e *endpoint) isSessionGone(ctx context.Context) bool {
	if e.session.Load() == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, noticePatience)
	defer cancel()
	response, err := e.post(ctx, rpc.Message{ID: e.conn.nextID(), Method: "ping"}, nil)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	reply, _ := rpc.Parse(errorBody(response))
	hasNoPing := reply.Error != nil && reply.Error.Code == jsonrpc.CodeMethodNotFound
	return isBadRequest(response.StatusCode) && !hasNoPing
}

func errorBody(response *http.Response) []byte {
	body, _ := io.ReadAll(io.LimitReader(response.Body, mostErrorBytes)) // the status says enough
	return body
}
