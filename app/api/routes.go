package api

import (
	"net/http"

	"sayso/app/wire"
)

// route is an operation as it is served, and as the OpenAPI document tells of it.
type route struct {
	pattern, id, summary string
	endpoint
}

func (d door) routes() []route {
	s, ok := d.Presenter, http.StatusOK
	return []route{
		{"POST /v1/requests", "createRequest", "Ask people to fill in a form, or to approve an action", operation(http.StatusCreated, withIdempotencyHeader, s.Create)},
		{"POST /v1/requests/preview", "previewRequest", "See what a request would look like, and send nothing", operation(ok, withIdempotencyHeader, s.Preview)},
		{"GET /v1/requests", "listRequests", "List the key's requests, the newest first", operation(ok, fromEither, s.List)},
		{"GET /v1/requests/{id}/status", "getStatus", "Read a request's responses, or wait for them", operation(ok, fromEither, s.Status)},
		{"PATCH /v1/requests/{id}", "updateRequest", "Change a request that is still open", operation(ok, fromBody, s.Update)},
		{"DELETE /v1/requests/{id}", "closeRequest", "End a request, or erase it", operation(ok, fromEither, s.Close)},
		{"POST /v1/requests/{id}/remind", "remind", "Email a reminder to those who have not responded", operation(ok, fromEither, s.Remind)},
		{"GET /v1/requests/{id}/export", "exportResponses", "Download all responses, as csv or jsonl", download[wire.ExportInput](d.export, "text/csv", "application/jsonl")},
		{"GET /v1/requests/{id}/receipt", "getReceipt", "Get the signed record of an approval's verdict", operation(ok, fromEither, d.Results.Receipt)},
		{"GET /v1/requests/{id}/deliveries", "listDeliveries", "List a request's webhooks and notices, with their attempts", operation(ok, fromEither, d.Notify.Deliveries)},
		{"POST /v1/deliveries/{id}/retry", "retryDelivery", "Send a delivery again", operation(ok, fromEither, d.Notify.Retry)},
		{"POST /v1/deliveries/retry", "retryDeliveries", "Send again, at once, all the key's deliveries that are failed or retrying", operation(ok, fromEither, d.Notify.RetryAll)},
		{"POST /v1/gates/{id}/calls", "callGate", "Ask a gate, by its name, whether a tool call may run", operation(ok, fromBody, d.decide)},
		{"GET /v1/events", "listEvents", "Read the key's events in order, or wait for them", operation(ok, fromEither, d.Results.Events)},
		{"POST /v1/files", "uploadAttachment", "Upload a file, whose fileId then goes in a request's attachments", d.uploadEndpoint()},
		{"GET /v1/files/{id}", "getFile", "Download a file that came with a response, or an attachment", download[struct{}](d.file, "application/octet-stream")},
	}
}
