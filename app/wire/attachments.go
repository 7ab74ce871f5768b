package wire

// AttachmentInput is a file that comes with a request: its name with its bytes or text, or the id of an upload.
type AttachmentInput struct {
	Name   string `json:"name,omitzero"`
	Base64 string `json:"base64,omitzero"`
	Text   string `json:"text,omitzero"`
	FileID string `json:"fileId,omitzero"`
}
