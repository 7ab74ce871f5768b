package present

import (
	"context"
	"strings"
	"unicode/utf8"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

// What cut can list besides pointers into an answer, which begin with a slash.
const (
	partData    = "data"
	partComment = "comment"
	partChanges = "changes"
	partFiles   = "files"

	partTitle       = "title"
	partMetadata    = "metadata"
	partReceipt     = "receipt"
	partSummary     = "summary"
	partAttachments = "attachments"
)

// part returns a status with a stretch of one value in place of its people.
func (pr Presenter) part(ctx context.Context, p identity.Principal, in wire.StatusInput) (wire.Status, error) {
	out, err := pr.Ask.Status(ctx, p, wire.StatusInput{Input: in.Input, Target: in.Target, Limit: new(1)}, nil)
	if err != nil {
		return wire.Status{}, err
	}
	var value *jsontree.Value
	if in.ResponseID == "" {
		value, err = pr.valueOfStatus(ctx, p, &out, in.Pointer)
	} else {
		value, err = pr.valueOfResponse(ctx, p, in)
	}
	if err != nil {
		return wire.Status{}, err
	}
	text, format := value.Str(), wire.PartText
	if !value.Is(jsontree.String) {
		text, format = string(value.JSON()), wire.PartJSON
	}
	part := &wire.Part{ResponseID: in.ResponseID, Pointer: in.Pointer, Offset: in.Offset, Format: format, Length: utf8.RuneCountInString(text)}
	if in.Offset < 0 || in.Offset > part.Length {
		return wire.Status{}, fault.At(fault.InvalidRequest, "/offset", "Use an offset from 0 to %d, the length of this value in characters.", part.Length)
	}
	out.Part, out.Note = part, wire.ThirdPartyNote
	out.Responses, out.Pending, out.Cursor, out.More = nil, nil, in.Cursor, false
	out.PendingCursor = ""
	pr.fitStatus(&out)
	rest := string([]rune(text)[in.Offset:])
	if pr.Room == 0 {
		part.Text = rest
	} else {
		part.Text = clip(rest, max(worthCutting, pr.Room-nextRoom-sizeOf(out)))
	}
	if part.Text != rest {
		part.NextOffset = in.Offset + utf8.RuneCountInString(part.Text)
	}
	out.Next = nextAfterPart(part)
	return out, nil
}

func (pr Presenter) valueOfStatus(ctx context.Context, p identity.Principal, status *wire.Status, name string) (*jsontree.Value, error) {
	switch {
	case name == partTitle:
		return jsontree.NewString(status.Title), nil
	case name == partMetadata && status.Metadata != nil:
		return jsontree.Stored(string(status.Metadata)), nil
	case name == partAttachments && status.Attachments != nil:
		return jsontree.Stored(string(wire.Encode(status.Attachments))), nil
	case name == partReceipt:
		signed, err := pr.Results.Receipt(ctx, p, wire.Target{RequestID: status.RequestID})
		return jsontree.NewString(signed.Receipt), err
	case name == partSummary:
		summary, err := pr.Results.Summary(ctx, p, status.RequestID)
		return jsontree.Stored(string(wire.Encode(summary))), err
	}
	return nil, fault.At(fault.InvalidRequest, "/responseId", "Give the responseId of the response whose cut lists this pointer.")
}

func (pr Presenter) valueOfResponse(ctx context.Context, p identity.Principal, in wire.StatusInput) (*jsontree.Value, error) {
	response, err := pr.Results.Response(ctx, p, in.RequestID, in.ResponseID)
	if err != nil {
		return nil, err
	}
	var value *jsontree.Value
	switch {
	case in.Pointer == partData:
		value = jsontree.Stored(string(response.Data))
	case in.Pointer == partComment:
		value = jsontree.NewString(response.Comment)
	case in.Pointer == partChanges:
		value = jsontree.Stored(string(response.Changes))
	case in.Pointer == partFiles:
		value = jsontree.Stored(string(wire.Encode(response.Files)))
	case in.Pointer == "" || strings.HasPrefix(in.Pointer, "/"):
		value = jsontree.Stored(string(response.Data)).Find(in.Pointer)
	}
	if value == nil {
		return nil, fault.At(fault.InvalidRequest, "/pointer", `The response has no such value. Use a pointer from its cut, or one into its data such as "/answer".`)
	}
	return value, nil
}
