package client

import (
	"context"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"

	"github.com/go-json-experiment/json"
)

// Create makes a request.
func (c *Client) Create(ctx context.Context, in wire.CreateInput) (out wire.Created, err error) {
	err = c.call(ctx, http.MethodPost, "/v1/requests", wire.Encode(in), &out)
	return out, err
}

// Status reads a request, or waits for it.
func (c *Client) Status(ctx context.Context, in wire.StatusInput) (out wire.Status, err error) {
	query := url.Values{"cursor": {in.Cursor}, "until": {string(in.Until)}, "wait": {strconv.FormatFloat(in.Wait, 'f', -1, 64)}}
	if in.Receipt {
		query.Set("receipt", "true")
	}
	if in.Summary {
		query.Set("summary", "true")
	}
	if in.PendingCursor != "" {
		query.Set("pendingCursor", in.PendingCursor)
	}
	setLimit(query, in.Limit)
	err = c.call(ctx, http.MethodGet, pathOf(in.Target)+"/status?"+query.Encode(), nil, &out)
	return out, err
}

// Close ends a request, or erases it.
func (c *Client) Close(ctx context.Context, in wire.CloseInput) (out wire.Status, err error) {
	path := pathOf(in.Target)
	if in.Erase {
		path += "?erase=true"
	}
	err = c.call(ctx, http.MethodDelete, path, nil, &out)
	return out, err
}

// Remind sends a reminder now.
func (c *Client) Remind(ctx context.Context, in wire.RemindInput) (out wire.Reminded, err error) {
	err = c.call(ctx, http.MethodPost, pathOf(in.Target)+"/remind", wire.Encode(wire.RemindInput{RecipientIDs: in.RecipientIDs}), &out)
	return out, err
}

// List returns a page of the key's requests.
func (c *Client) List(ctx context.Context, in wire.ListInput) (out wire.List, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	query := url.Values{"cursor": {in.Cursor}, "status": {string(in.Status)}, "query": {in.Query}}
	setLimit(query, in.Limit)
	err = c.fetch(ctx, http.MethodGet, "/v1/requests?"+query.Encode(), http.Header{}, nil, func(reply []byte) bool {
		return json.Unmarshal(reply, &out) == nil && out.Requests != nil
	})
	return out, err
}

// Export copies a request's responses to w. It may take any time, as long as they keep coming.
func (c *Client) Export(ctx context.Context, in wire.ExportInput, w io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stall := time.AfterFunc(patience, cancel)
	defer stall.Stop()
	response, err := c.send(ctx, http.MethodGet, pathOf(in.Target)+"/export?"+url.Values{"format": {string(in.Format)}}.Encode(), http.Header{}, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if response.StatusCode != http.StatusOK || mediaType != "text/csv" && mediaType != "application/jsonl" {
		reply, _ := io.ReadAll(io.LimitReader(response.Body, wire.MaxBodyBytes)) // a reply that breaks off is not Sayso's either
		return c.refusal(response, reply)
	}
	_, err = io.Copy(w, download{response.Body, stall})
	return err
}

// download is a body that has its stall timer running only while it is waited for.
type download struct {
	body  io.Reader
	stall *time.Timer
}

func (d download) Read(p []byte) (int, error) {
	d.stall.Reset(patience)
	defer d.stall.Stop()
	n, err := d.body.Read(p)
	if err != nil && err != io.EOF {
		return n, fault.New(fault.Unavailable, "The export broke off (%v). Take it again.", err)
	}
	return n, err
}

func pathOf(request wire.Target) string { return "/v1/requests/" + url.PathEscape(request.RequestID) }

func setLimit(query url.Values, limit *int) {
	if limit != nil {
		query.Set("limit", strconv.Itoa(*limit))
	}
}
