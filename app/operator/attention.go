package operator

import (
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/config"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

const (
	expiresSoon = 24 * time.Hour
	// A delivery that failed for good stops asking for attention after this.
	failureNews = 7 * 24 * time.Hour
	// Counting stops at these, so that it takes no longer in a large store.
	mostRequestsCounted = 1000
	mostTroublesCounted = 100
	mostQuotasListed    = 20
)

// Count is how many there are of something: N, or with More at least that many.
type Count struct {
	N    int
	More bool
}

// Attention is what someone should look at, among the keys that they see. Each list is the first few of what its Count counts.
type Attention struct {
	Open, Expiring, Failing, Reported Count

	Requests   []wire.Overview // that expire soon
	Deliveries []Delivery      // that have failed, or are being retried
	Outages    []Outage
	Reports    []wire.Report // that are unread
	Quotas     []Quota       // that are nearly full
}

// Outage is a kind of delivery of which some are being retried.
type Outage struct {
	Kind        string
	Retrying    int
	LatestError string
}

// Quota is a key's or an open request's, for uploads and saved drafts.
type Quota struct {
	store.QuotaUse
	// Limit is in bytes, unless the quota is an open link's for a number of Files.
	Limit int64
	Files int
}

// Attention returns what someone should look at, with at most few of each kind.
func (s *Service) Attention(ctx context.Context, p identity.Principal, few int) (out Attention, err error) {
	err = errors.Join(s.expiring(ctx, p, &out, few), s.failing(ctx, p, &out), s.outages(ctx, p, &out), s.unread(ctx, p, &out), s.nearlyFull(ctx, p, &out))
	out.Deliveries, out.Reports = out.Deliveries[:min(few, len(out.Deliveries))], out.Reports[:min(few, len(out.Reports))]
	return out, err
}

func (s *Service) expiring(ctx context.Context, p identity.Principal, out *Attention, few int) error {
	now := s.core.Now()
	return identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) error {
		open, openErr := countExpiring(act, now, now.AddDate(1000, 0, 0))
		expiring, expiringErr := countExpiring(act, now, now.Add(expiresSoon))
		if err := errors.Join(openErr, expiringErr); err != nil {
			return err
		}
		out.Open, out.Expiring = open, expiring
		soon, err := act.Tx.ExpiringRequests(act.Keys, now, now.Add(expiresSoon), few)
		if err != nil {
			return err
		}
		var seqs []int64
		for _, r := range soon {
			seqs = append(seqs, r.Seq)
		}
		out.Requests, err = listed(act.Tx, seqs, now)
		return err
	})
}

func countExpiring(act *identity.Act, now, by time.Time) (Count, error) {
	n, err := act.Tx.CountOpenRequests(act.Keys, now, by, mostRequestsCounted+1)
	return Count{min(n, mostRequestsCounted), n > mostRequestsCounted}, err
}

func (s *Service) failing(ctx context.Context, p identity.Principal, out *Attention) error {
	since := s.core.Now().Add(-failureNews)
	for _, state := range []wire.DeliveryState{wire.DeliveryFailed, wire.DeliveryRetrying} {
		list, cursor, err := s.Deliveries(ctx, p, wire.DeliveriesInput{State: state, Limit: new(mostTroublesCounted)})
		if err != nil {
			return err
		}
		list = slices.DeleteFunc(list, func(d Delivery) bool {
			return !slices.ContainsFunc(d.Attempts, func(a wire.Attempt) bool { return a.At.After(since) })
		})
		out.Deliveries = append(out.Deliveries, list...)
		out.Failing = Count{len(out.Deliveries), out.Failing.More || cursor != "" && len(list) == mostTroublesCounted}
	}
	return nil
}

func (s *Service) outages(ctx context.Context, p identity.Principal, out *Attention) error {
	return identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) error {
		for _, kind := range store.JobKinds() {
			outage, err := act.Tx.Outage(act.Keys, kind)
			if err != nil {
				return err
			}
			if outage.Retrying > 0 {
				out.Outages = append(out.Outages, Outage{kind, outage.Retrying, outage.LatestError})
			}
		}
		return nil
	})
}

func (s *Service) unread(ctx context.Context, p identity.Principal, out *Attention) error {
	read, err := s.ReportsRead(ctx, p)
	if err != nil {
		return err
	}
	page, err := s.Reports(ctx, p, wire.PageInput{Limit: new(mostTroublesCounted)})
	out.Reports = slices.DeleteFunc(page.Reports, func(r wire.Report) bool { return !r.At.After(read) })
	out.Reported = Count{len(out.Reports), page.More && len(out.Reports) == mostTroublesCounted}
	return err
}

func (s *Service) nearlyFull(ctx context.Context, p identity.Principal, out *Attention) error {
	limits := s.core.Config.Uploads
	from := limits.NearlyFull()
	return identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) error {
		uses, err := act.Tx.QuotasFrom(act.Keys, from.MaxPerKey, from.MaxPerRequest, mostQuotasListed)
		for _, use := range uses {
			quota := Quota{QuotaUse: use, Limit: limits.MaxPerKey}
			if use.RequestID != "" {
				quota.Limit = limits.MaxPerRequest
			}
			out.Quotas = append(out.Quotas, quota)
		}
		if err != nil {
			return err
		}
		counts, err := act.Tx.FileCountsFrom(act.Keys, config.NearlyMostUnsentFiles, mostQuotasListed)
		for _, count := range counts {
			out.Quotas = append(out.Quotas, Quota{QuotaUse: store.QuotaUse{RequestID: count.RequestID}, Files: count.Files, Limit: config.MostUnsentFiles})
		}
		return err
	})
}
