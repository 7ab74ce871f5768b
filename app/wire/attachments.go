package wire

import (
	"errors"

	"sayso/app/fault"
)

// AdviseUpload adds the likely mends to ErrBodyTooLarge, for a body that creates a request. Other errors stay as they are.
func AdviseUpload(err error) error {
	if !errors.Is(err, ErrBodyTooLarge) {
		return err
	}
	return fault.New(fault.TooLarge, `%s Only a form's list of recipients can take it beyond that, up to 5 MB. `+
		`If attachments make it so, send each file (up to 10 MB) to POST /v1/files as multipart/form-data, `+
		`and attach it as {"fileId":"…"}; or use sayso ask --attach.`, ErrBodyTooLarge.Detail)
}

// AttachmentInput is a file that comes with a request: its name with its bytes or text, or the id of an upload.
type AttachmentInput struct {
	Name   string `json:"name,omitzero"`
	Base64 string `json:"base64,omitzero"`
	Text   string `json:"text,omitzero"`
	FileID string `json:"fileId,omitzero"`
}

// Attachment is a file that a request shows its people.
type Attachment struct {
	FileID string `json:"fileId,omitzero" doc:"Attaches it to another request of the same key. A link does not tell it."`
	Name   string `json:"name"`
	Type   string `json:"type" doc:"Read from its bytes. All text is text/plain."`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	Width  int    `json:"width,omitzero" doc:"Of an image, in pixels."`
	Height int    `json:"height,omitzero"`
	URL    string `json:"url,omitzero"`
}

// ReceiptAttachment is an attachment as a receipt names it, and as an action's hash covers it.
type ReceiptAttachment struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}
