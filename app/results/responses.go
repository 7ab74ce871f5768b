package results

import (
	"cmp"
	"context"
	"errors"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

// Page is which of a request's responses are wanted: up to Limit of those whose number follows After.
type Page struct{ After, Limit int }

// Read returns the page, with a url for each file, and the last number that it covers. Erasing a person leaves gaps in the numbers.
func (page Page) Read(c *core.Core, tx *store.Tx, r *store.Request) (list []wire.Response, last int, err error) {
	var rows []store.Response
	size := 0
	last = r.Responses()
	err = tx.EachResponse(r.Seq, page.After, func(row store.Response) bool {
		rows = append(rows, row)
		size += len(row.Data)
		if len(rows) < page.Limit && size < paging.MaxBytes {
			return true
		}
		last = row.Number
		return false
	})
	if err != nil {
		return nil, 0, err
	}
	list, err = withFiles(tx, rows)
	if err != nil {
		return nil, 0, err
	}
	return list, last, addFileURLs(c, tx, list)
}

// Reached returns how many of a request's responses a caller has read who has come to a place. That
// is fewer than its number if some have since been lost in a restore, and others have their numbers.
func Reached(tx *store.Tx, r *store.Request, place paging.Place) (int, error) {
	place, err := place.Within(tx)
	if err != nil || place.Number == 0 {
		return 0, err
	}
	kept, err := tx.ResponsesKeptSince(r.Seq, place.Epoch)
	if err != nil {
		return int(place.Number), store.IgnoreMissing(err)
	}
	return min(int(place.Number), kept), nil
}

// withFiles describes responses that are one request's and in order.
func withFiles(tx *store.Tx, rows []store.Response) (list []wire.Response, err error) {
	if len(rows) == 0 {
		return nil, nil
	}
	files, err := tx.SentFiles(rows[0].RequestSeq, rows[0].Number, rows[len(rows)-1].Number)
	for _, row := range rows {
		response := describeResponse(row)
		for len(files) > 0 && files[0].ResponseNumber == row.Number {
			response.Files = append(response.Files, DescribeFile(files[0]))
			files = files[1:]
		}
		list = append(list, response)
	}
	if err != nil || wire.Decision(rows[0].Decision) == wire.DecisionAnswered { // a form has no seats
		return list, err
	}
	return list, addSeats(tx, rows[0].RequestSeq, list)
}

func describeResponse(r store.Response) wire.Response {
	return wire.Response{
		Number: r.Number, ResponseID: r.ID, RecipientID: r.RecipientID, Name: r.Name, Email: r.Email, SubmittedAt: r.SubmittedAt,
		Decision: wire.Decision(r.Decision), ChangesRequested: r.ChangesRequested, Verified: wire.Verification(r.Verified), Comment: r.Comment,
		Changes: wire.Stored(r.Changes), Data: wire.JSON(cmp.Or(r.Data, "{}")),
	}
}

// Response returns one of a request's responses by its id.
func (s *Service) Response(ctx context.Context, p identity.Principal, requestID, responseID string) (out wire.Response, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		r, err := act.Request(requestID)
		if err != nil {
			return err
		}
		number, err := act.Tx.ResponseNumber(r.Seq, responseID)
		if errors.Is(err, store.ErrNotFound) {
			return fault.At(fault.InvalidRequest, "/responseId", "The request has no such response. Use a responseId from its status.")
		}
		if err != nil {
			return err
		}
		found, _, err := Page{After: number - 1, Limit: 1}.Read(s.core, act.Tx, &r)
		if err == nil {
			out = found[0]
		}
		return err
	})
	return out, err
}

// eachPage visits the responses that r counts. Each page has a short transaction of its own, which
// is over before the visit, so a slow reader holds neither a connection nor the write-ahead log.
func (s *Service) eachPage(ctx context.Context, p identity.Principal, r *store.Request, visit func([]wire.Response) error) error {
	for after := 0; after < r.Responses(); {
		if err := ctx.Err(); err != nil {
			return err
		}
		var page []wire.Response
		err := identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
			if _, err := act.Request(r.ID); err != nil { // or a deletion under way would pass for the end
				return err
			}
			page, err = nextPage(act.Tx, r, after)
			return err
		})
		if err != nil || len(page) == 0 { // the last ones have been erased
			return err
		}
		if err := visit(page); err != nil {
			return err
		}
		after = page[len(page)-1].Number
	}
	return nil
}

func nextPage(tx *store.Tx, r *store.Request, after int) ([]wire.Response, error) {
	const mostResponses, mostBytes = 500, 1_000_000
	var rows []store.Response
	size := 0
	err := tx.EachResponse(r.Seq, after, func(row store.Response) bool {
		if row.Number <= r.Responses() {
			rows = append(rows, row)
			size += len(row.Data) + len(row.Changes)
		}
		return row.Number < r.Responses() && len(rows) < mostResponses && size < mostBytes
	})
	if err != nil {
		return nil, err
	}
	return withFiles(tx, rows)
}
