package operator

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"sayso/app/ask"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

// Past these, further reports through one link would only fill the disk and the admins' mail.
const (
	reportsKept   = 100
	reportsMailed = 3
)

// Complaint is what a person sends to report a request.
type Complaint struct {
	Reason, Comment string
	// DrawnAt is when their page was drawn, if it said. The same words since then are that page, sent again.
	DrawnAt time.Time
}

// Report records that a person finds a link's request abusive, and tells the admins. The agent is not told.
func (s *Service) Report(ctx context.Context, l *ask.Link, c Complaint) error {
	reason := c.Reason
	if !slices.Contains(wire.ReportReasons(), reason) {
		reason = wire.ReportOther
	}
	text := []rune(strings.TrimSpace(strings.ReplaceAll(c.Comment, "\r\n", "\n")))
	return s.core.Write(ctx, func(tx *store.Tx) error {
		r, sender, err := l.Reload(s.core, tx)
		if err != nil {
			return err
		}
		report := store.Report{RequestSeq: r.Seq, RequestID: r.ID, KeySeq: r.KeySeq, At: r.Now, Reason: reason, Comment: string(text[:min(len(text), ask.MaxComment)])}
		if sender != nil {
			report.SenderSeq = sender.Seq
		}
		if !c.DrawnAt.IsZero() {
			if repeated, err := tx.ReportedSince(report, c.DrawnAt); err != nil || repeated {
				return err
			}
		}
		earlier, err := tx.CountReports(r.Seq, report.SenderSeq)
		if err != nil || earlier >= reportsKept {
			return err
		}
		if err := tx.InsertReport(&report); err != nil || earlier >= reportsMailed {
			return err
		}
		s.core.Log.WarnContext(ctx, "a request was reported", "request", r.ID, "reason", reason)
		return s.tellAdmins(tx, &r.Request, report.Seq, r.Now)
	})
}

func (s *Service) tellAdmins(tx *store.Tx, r *store.Request, reportSeq int64, now time.Time) error {
	site, err := tx.Site()
	if err != nil {
		return err
	}
	for admin := range s.core.Config.Admin.Emails {
		for _, channel := range outbox.MailOrElse(site) {
			job := outbox.Notice(r, channel, outbox.AbuseReport, reportSeq, now)
			job.Chain = int64(admin) // the job holds their place in the setting, not their address
			if err := tx.InsertJob(job); err != nil {
				return err
			}
		}
	}
	return nil
}

// Reports returns a page of reports, the newest first.
func (s *Service) Reports(ctx context.Context, p identity.Principal, in wire.PageInput) (out wire.Reports, err error) {
	faults := in.Faults()
	before, limit := paging.Reports.Position(&faults, in.Cursor), paging.Limit(&faults, in.Limit, paging.DefaultItems)
	if err := faults.Err(); err != nil {
		return out, err
	}
	err = s.inspect(ctx, p, func(act *identity.Act) error {
		reports, err := act.Tx.Reports(cmp.Or(before, math.MaxInt64), limit+1)
		reports, out.Cursor, out.More = paging.Cut(paging.Reports, reports, limit, func(r store.Report) int64 { return r.Seq })
		for _, r := range reports {
			out.Reports = append(out.Reports, wire.Report{RequestID: r.RequestID, Key: r.KeyName, At: r.At, Reason: r.Reason, Comment: r.Comment})
		}
		return err
	})
	return out, err
}

// ReportsRead returns the time up to which admins have marked the reports as read.
func (s *Service) ReportsRead(ctx context.Context, p identity.Principal) (until time.Time, err error) {
	err = s.inspect(ctx, p, func(act *identity.Act) (err error) {
		until, err = act.Tx.ReportsReadUntil()
		return err
	})
	return until, err
}

// MarkReportsRead takes the time of the newest report that the admin saw, so that one which has come since stays unread.
func (s *Service) MarkReportsRead(ctx context.Context, p identity.Principal, until time.Time) error {
	return identity.Do(ctx, s.core, p, identity.ReportsRead, func(act *identity.Act) error {
		if until.After(act.Now) {
			until = act.Now
		}
		if read, err := act.Tx.ReportsReadUntil(); err != nil || !until.After(read) {
			return err
		}
		act.Done("")
		return act.Tx.SetReportsReadUntil(until)
	})
}
