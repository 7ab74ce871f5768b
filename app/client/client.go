// Package client calls a Sayso server: its REST door, or its MCP door for a client on stdio.
package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"

	"github.com/go-json-experiment/json"
)

// patience outlasts the longest wait.
const patience = (wire.MaxWaitSeconds + 20) * time.Second

// Client acts as one API key on one server.
type Client struct {
	baseURL, key string
	http         *http.Client
}

// New returns a Client.
func New(baseURL, key string) *Client {
	return &Client{baseURL, key, &http.Client{
		// A redirect would turn a POST into a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// CallGate asks a gate whether a tool call may run.
func (c *Client) CallGate(ctx context.Context, in wire.GateCallInput) (out wire.GateReply, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = c.fetch(ctx, http.MethodPost, "/v1/gates/"+url.PathEscape(in.Gate)+"/calls", http.Header{}, wire.Encode(in), func(reply []byte) bool {
		return json.Unmarshal(reply, &out) == nil && out.Decision != "" && out.Next != ""
	})
	return out, err
}

// call is fetch for the routes of a request, whose every reply names it.
func (c *Client) call(ctx context.Context, method, path string, body []byte, out any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return c.fetch(ctx, method, path, http.Header{}, body, func(reply []byte) bool {
		var about wire.Target
		return json.Unmarshal(reply, &about) == nil && about.RequestID != "" && json.Unmarshal(reply, out) == nil
	})
}

// fetch returns a fault with the code Unavailable where trying again may help. read reports whether a reply is Sayso's, and not a proxy's page.
func (c *Client) fetch(ctx context.Context, method, path string, header http.Header, body []byte, read func(reply []byte) bool) error {
	response, err := c.send(ctx, method, path, header, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return c.unreachable(err)
	}
	if response.StatusCode/100 == 2 && read(reply) {
		return nil
	}
	return c.refusal(response, reply)
}

func (c *Client) send(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	request.Header.Set("Authorization", "Bearer "+c.key)
	request.Header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), "application/json"))
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	return response, nil
}

func (c *Client) unreachable(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return &fault.Error{Code: fault.Unavailable, Detail: fmt.Sprintf("Cannot reach %s: %v.", c.baseURL, err), Cause: err}
}

// refusal explains a response that is not what was asked for.
func (c *Client) refusal(response *http.Response, body []byte) *fault.Error {
	var problem fault.Problem
	if json.Unmarshal(body, &problem) != nil || problem.Code == "" {
		problem.Code, problem.Detail = fault.Malformed, fmt.Sprintf("%s answered %s, and not as Sayso does. Check that this is its base_url.", c.baseURL, response.Status)
	}
	if response.StatusCode == http.StatusNotFound && strings.HasSuffix(c.baseURL, "/mcp") {
		problem.Detail = fmt.Sprintf("There is nothing below %s. Give --url the server's base_url, without /mcp.", c.baseURL)
	}
	if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
		problem.Code = fault.Unavailable
	}
	return &fault.Error{Code: problem.Code, Detail: problem.Detail, Fields: problem.Errors}
}
