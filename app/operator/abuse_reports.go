package operator

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sayso/app/ask"
	"sayso/app/outbox"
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
	// Revision is that of the form from which they came, if it said.
	Revision *int
}

// Report records that a person finds a link's request abusive, and tells the admins. The agent is not told.
func (s *Service) Report(ctx context.Context, l *ask.Link, c Complaint) error {
	reason := c.Reason
	if !slices.Contains(wire.ReportReasons(), reason) {
		reason = wire.ReportOther
	}
	text := []rune(strings.TrimSpace(strings.ReplaceAll(c.Comment, "\r\n", "\n")))
	reported, err := s.copyOf(ctx, l, c.Revision)
	if err != nil {
		return err
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		r, sender, err := l.Reload(s.core, tx)
		if err != nil {
			return err
		}
		report := store.Report{RequestSeq: r.Seq, RequestID: r.ID, KeySeq: r.KeySeq, At: r.Now, Reason: reason, Comment: string(text[:min(len(text), ask.MaxComment)])}
		report.Revision, report.KeepUntil = reported.Revision, s.keepUntil(&r.Request, r.Now)
		report.SawEarlier = c.Revision != nil && *c.Revision != reported.Revision
		if sender != nil {
			report.SenderSeq = sender.Seq
		}
		if sender != nil && sender.Email != "" {
			report.SenderHash = s.core.Keyring.EmailHash(sender.Email)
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
		if err := errors.Join(tx.InsertReportCopy(reported), tx.InsertReport(&report)); err != nil {
			return err
		}
		if earlier >= reportsMailed {
			return nil
		}
		s.core.Log.WarnContext(ctx, "a request was reported", "request", r.ID, "reason", reason)
		return s.tellAdmins(tx, &r.Request, report.Seq, r.Now)
	})
}

// keepUntil is how long a report keeps its words if its request goes first. That is never past what the privacy notice gives as the longest.
func (s *Service) keepUntil(r *store.Request, now time.Time) time.Time {
	retention := s.core.Config.Retention
	until, latest := now.Add(retention.Default), r.EndedAt.Add(retention.Max)
	if r.Ended != "" && until.After(latest) {
		return latest
	}
	return until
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
