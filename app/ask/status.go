package ask

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/store"
)

// A page of responses ends early past this, since each may have 1 MB.
const maxPageBytes = 8_000_000

// page is which of a request's responses are wanted.
type page struct{ after, limit int }

// Status returns a request with a page of its responses, after waiting if the input says so.
func (s *Service) Status(ctx context.Context, c Caller, in wire.StatusInput) (wire.Status, error) {
	faults := in.Faults()
	p := page{int(readCursor(&faults, 'r', in.Cursor)), readLimit(&faults, in.Limit, maxPage)}
	if in.Until != "" && in.Until != wire.UntilAnswer && in.Until != wire.UntilEnd {
		faults.Add("/until", `Use "answer" or "end".`)
	}
	wait := readWait(&faults, in.Wait)
	if err := faults.Err(); err != nil {
		return wire.Status{}, err
	}
	if wait > 0 {
		if err := s.await(ctx, c, in, p.after, wait); err != nil {
			return wire.Status{}, err
		}
	}
	out, err := s.status(ctx, c, in.RequestID, p)
	if err != nil || !in.Receipt || !out.Ended() {
		return out, err
	}
	signed, err := s.Receipt(ctx, c, in.Target)
	out.Receipt = signed.Receipt
	return out, err
}

// await returns when there is news, or the time is up.
func (s *Service) await(ctx context.Context, c Caller, in wire.StatusInput, known int, wait time.Duration) error {
	var r store.Request
	look := func() error {
		return s.read(ctx, func(tx *store.Tx) (err error) {
			r, err = s.find(tx, c, in.RequestID)
			return err
		})
	}
	if err := look(); err != nil {
		return err
	}
	if in.Cursor == "" {
		known = r.Responses()
	}
	done, err := s.beginWait(c)
	if err != nil {
		return err
	}
	defer done()
	deadline := s.now().Add(wait)
	return s.watch(ctx, store.RequestTopic(r.Seq), func() (time.Duration, error) {
		if err := look(); err != nil || r.Ended != "" || in.Until != wire.UntilEnd && r.Responses() > known {
			return 0, err
		}
		return min(deadline.Sub(s.now()), r.ExpiresAt.Sub(s.now())), nil
	})
}

func (s *Service) status(ctx context.Context, c Caller, id string, p page) (out wire.Status, err error) {
	var r store.Request
	look := func(tx *store.Tx) (err error) {
		if r, err = s.find(tx, c, id); err != nil {
			return err
		}
		out, err = s.describe(tx, c, &r, p)
		return err
	}
	if err = s.read(ctx, look); err == nil && out.Status == wire.StatusExpired && r.Ended == "" {
		// With the disk full no answer can overtake the expiry either, so the status still holds.
		if err = s.recordExpiry(ctx, r.Seq); err == nil || errors.Is(err, store.ErrUnavailable) {
			err = s.read(ctx, look)
		}
	}
	out.Next = nextAfterStatus(&out)
	return out, err
}

func (s *Service) describe(tx *store.Tx, c Caller, r *store.Request, p page) (out wire.Status, err error) {
	if p.after > r.Responses() {
		return out, fault.At(fault.InvalidRequest, "/cursor", "This cursor is from another request. Leave it out to start from the first response.")
	}
	site, err := tx.Site()
	if err != nil {
		return out, err
	}
	heading, err := tx.Heading(r.Seq)
	if err != nil {
		return out, err
	}
	out.Now = s.now()
	out.Overview = overview(r, heading, out.Now)
	if c.Admin {
		key, err := tx.Key(r.KeySeq)
		if out.Key = key.Name; err != nil {
			return out, err
		}
	}
	var last int
	if out.Responses, last, err = s.responses(tx, site, r, p); err != nil {
		return out, err
	}
	out.Cursor, out.More = writeCursor('r', int64(last)), last < r.Responses()
	if r.Open && !out.Ended() {
		out.URL = s.linkURL(site, r.ID, r.LinkCounter)
	}
	if out.Webhook, err = webhookState(tx, r); err != nil {
		return out, err
	}
	out.Pending, err = s.pending(tx, site, r, out.Ended())
	return out, err
}

// responses returns a page, and the last number that it covers. Erasing a person leaves gaps in the numbers.
func (s *Service) responses(tx *store.Tx, site store.Site, r *store.Request, p page) (list []wire.Response, last int, err error) {
	places, size := map[int]int{}, 0
	last = r.Responses()
	err = tx.EachResponse(r.Seq, p.after, func(response store.Response) bool {
		places[response.Number], list, size = len(list), append(list, describeResponse(response)), size+len(response.Data)
		if len(list) < p.limit && size < maxPageBytes {
			return true
		}
		last = response.Number
		return false
	})
	if err != nil || len(list) == 0 {
		return list, last, err
	}
	files, err := tx.SentFiles(r.Seq, p.after+1, last)
	for _, f := range files {
		file := describeFile(f)
		file.URL = s.fileURL(site, f.ID)
		response := &list[places[f.ResponseNumber]]
		response.Files = append(response.Files, file)
	}
	return list, last, err
}

func describeResponse(r store.Response) wire.Response {
	return wire.Response{
		ResponseID: r.ID, RecipientID: r.RecipientID, Name: r.Name, Email: r.Email, SubmittedAt: r.SubmittedAt,
		Decision: r.Decision, Verified: r.Verified, Comment: r.Comment, Changes: asJSON(r.Changes), Data: wire.JSON(cmp.Or(r.Data, "{}")),
	}
}

func (s *Service) pending(tx *store.Tx, site store.Site, r *store.Request, ended bool) ([]wire.Pending, error) {
	if r.Open || r.Responses() == r.Asked {
		return nil, nil
	}
	recipients, err := tx.Recipients(r.Seq)
	var pending []wire.Pending
	for _, p := range recipients {
		if p.Responded {
			continue
		}
		entry := wire.Pending{RecipientID: p.ID, Name: p.Name, Email: p.Email, EmailStatus: p.EmailStatus, RemindedAt: p.RemindedAt, OptedOut: p.OptedOut}
		if !ended {
			entry.URL = s.shownURL(site, r, &p)
		}
		if !ended && r.Verify {
			c, err := tx.Confirmation(p.Seq)
			if entry.LockedUntil = lockedUntil(&c, r, s.now()); err != nil {
				return nil, err
			}
		}
		pending = append(pending, entry)
	}
	return pending, err
}
