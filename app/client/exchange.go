package client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"sayso/app/fault"
	"sayso/app/rpc"
)

// exchange posts a message to /mcp, and hands over those that come back. After an error, a call has had no answer.
func (c *Client) exchange(ctx context.Context, m message, header http.Header, body []byte, receive func(message, []byte)) error {
	if m.Method != "subscriptions/listen" { // that one is meant to stay open
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	response, err := c.send(ctx, http.MethodPost, "/mcp", header, body)
	if err != nil && ctx.Err() != nil {
		return c.brokeOff(context.Cause(ctx))
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if rpc.IsStream(response) {
		return c.follow(response.Body, receive)
	}
	body, err = io.ReadAll(response.Body)
	if err != nil {
		return c.brokeOff(err)
	}
	switch reply, ok := parse(body); {
	case ok && reply.hasID(): // whatever the status, since 2026-07-28 gives errors their own
		receive(reply, body)
	case ok && reply.Error != nil:
		return reply.Error
	case m.isCall() || response.StatusCode != http.StatusAccepted:
		return c.mcpRefusal(response, body)
	}
	return nil
}

// follow reads server-sent events to their end, by which one of them should have been the answer.
func (c *Client) follow(stream io.Reader, receive func(message, []byte)) error {
	answered, end := false, io.EOF
	for data, err := range rpc.Events(stream) {
		end = cmp.Or(err, end)
		if m, ok := parse(data); ok {
			receive(m, data)
			answered = answered || m.Method == ""
		}
	}
	if answered {
		return nil
	}
	return c.brokeOff(end)
}

func (c *Client) brokeOff(cause error) error {
	return fault.New(fault.Unavailable, "The call to %s ended before its result came (%v). It may have taken effect: check before you repeat it.", c.baseURL, cause)
}

func (c *Client) mcpRefusal(response *http.Response, body []byte) error {
	switch refusal := c.refusal(response, body); {
	case refusal.Code == fault.Unauthorized:
		return fault.New(refusal.Code, "%s refused the key in SAYSO_API_KEY. %s", c.baseURL, refusal.Detail)
	case response.StatusCode == http.StatusRequestEntityTooLarge:
		return fault.New(fault.TooLarge, "This call is too large for %s. A request can have up to 1 MB.", c.baseURL)
	case response.StatusCode == http.StatusBadRequest && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain"):
		// Before 2026-07-28 the SDK says these in words, where stdio has codes.
		e := &rpcError{jsonrpc.CodeInvalidRequest, fmt.Sprintf("%s refused the call: %.300s", c.baseURL, bytes.TrimSpace(body))}
		if bytes.Contains(body, []byte("not handled")) {
			e.Code = jsonrpc.CodeMethodNotFound
		}
		return e
	case response.Header.Get("Retry-After") != "":
		return fault.New(refusal.Code, "%s Retry-After: %s seconds.", refusal.Detail, response.Header.Get("Retry-After"))
	default:
		return refusal
	}
}
