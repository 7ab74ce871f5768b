package results

import (
	"cmp"
	"context"
	"io"
	"strings"

	"sayso/app/identity"
	"sayso/app/report"
	"sayso/app/wire"
	"sayso/store"
)

// Export is a file of a request's responses, ready to be written.
type Export struct {
	Name, MediaType string
	// Copy writes it, a page of responses at a time, and tells progress, which may be nil, how far it is.
	// After an error, what was written is no whole file, and ends in a line that says so.
	Copy func(w io.Writer, progress func(done, total int64)) error
}

// Export prepares a file of the responses that a request has now.
func (s *Service) Export(ctx context.Context, p identity.Principal, in wire.ExportInput) (Export, error) {
	faults := in.Faults()
	extension := cmp.Or(wire.ExportFormat(strings.ToLower(strings.TrimSpace(string(in.Format)))), wire.FormatCSV)
	if extension != wire.FormatCSV && extension != wire.FormatJSONL {
		faults.Add("/format", `Use "csv" or "jsonl".`)
	}
	if err := faults.Err(); err != nil {
		return Export{}, err
	}
	q, err := s.questionnaire(ctx, p, in.RequestID)
	if err != nil {
		return Export{}, err
	}
	if err := identity.Note(ctx, s.core, p, identity.RequestsExport, q.request.ID); err != nil {
		return Export{}, err
	}
	format := report.JSONLines(q.chain())
	if extension == wire.FormatCSV {
		format = report.CSV(report.NewTable(q.layout()))
	}
	return Export{q.request.ID + "." + string(extension), format.MediaType, func(w io.Writer, progress func(done, total int64)) error {
		err := s.copyResponses(ctx, p, &q.request, format, w, progress)
		if err != nil {
			_, _ = io.WriteString(w, format.BrokenOff) // it may be w that failed
		}
		return err
	}}, nil
}

func (s *Service) copyResponses(ctx context.Context, p identity.Principal, r *store.Request, format report.Format, w io.Writer, progress func(done, total int64)) error {
	if _, err := w.Write(format.Start); err != nil {
		return err
	}
	var buffer []byte
	return s.eachPage(ctx, p, r, func(responses []wire.Response) error {
		buffer = buffer[:0]
		for i := range responses {
			buffer = format.Append(buffer, &responses[i])
		}
		if progress != nil {
			progress(int64(responses[len(responses)-1].Number), int64(r.Responses()))
		}
		_, err := w.Write(buffer)
		return err
	})
}
