package client

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
	"time"

	"sayso/app/wire"

	"github.com/go-json-experiment/json"
)

// uploadPatience lets the largest file pass a line of 150 kbit/s.
const uploadPatience = 10 * time.Minute

// Upload sends a file for a request to attach.
func (c *Client) Upload(ctx context.Context, name string, content []byte) (wire.File, error) {
	ctx, cancel := context.WithTimeout(ctx, uploadPatience)
	defer cancel()
	mediaType, body := oneFile(name, content)
	var file wire.File
	err := c.fetch(ctx, http.MethodPost, "/v1/files", http.Header{"Content-Type": {mediaType}}, body, func(reply []byte) bool {
		return json.Unmarshal(reply, &file) == nil && file.FileID != ""
	})
	return file, err
}

// oneFile returns a multipart body. Writing to a Buffer cannot fail.
func oneFile(name string, content []byte) (mediaType string, body []byte) {
	var buffer bytes.Buffer
	parts := multipart.NewWriter(&buffer)
	part, _ := parts.CreateFormFile("file", name)
	_, _ = part.Write(content)
	_ = parts.Close()
	return parts.FormDataContentType(), buffer.Bytes()
}
