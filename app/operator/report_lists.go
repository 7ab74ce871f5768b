package operator

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

var errNoReports = fault.New(fault.NotFound, "There are no reports about a request with this id.")

// Reports returns a page of the reports of abuse about the principal's keys, the newest first.
func (s *Service) Reports(ctx context.Context, p identity.Principal, in wire.PageInput) (out wire.Reports, err error) {
	before, limit, err := reportsPage(in)
	if err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.ReportsList, func(act *identity.Act) error {
		reports, err := act.Tx.Reports(act.Keys, before, limit+1)
		if err != nil {
			return err
		}
		reports, out.Cursor, out.More = paging.Cut(paging.Reports, reports, limit, seqOfReport)
		for _, r := range reports {
			reported, err := copyKeptBy(act.Tx, r)
			if err != nil {
				return err
			}
			out.Reports = append(out.Reports, results.DescribeReport(r, reported.Title))
		}
		return nil
	})
	return out, err
}

func reportsPage(in wire.PageInput) (before int64, limit int, err error) {
	faults := in.Faults()
	before, limit = paging.Reports.Position(&faults, in.Cursor), paging.Limit(&faults, in.Limit, paging.DefaultItems)
	return cmp.Or(before, math.MaxInt64), limit, faults.Err()
}

func seqOfReport(r store.Report) int64 { return r.Seq }

// copyKeptBy returns the zero copy for a report that has none.
func copyKeptBy(tx *store.Tx, r store.Report) (store.ReportCopy, error) {
	if r.KeepUntil.IsZero() {
		return store.ReportCopy{}, nil
	}
	reported, err := tx.ReportCopy(r.RequestID, r.Revision)
	return reported, store.IgnoreMissing(err)
}

// ReportedRequest is a page of the reports about one request, by what it said at the time.
type ReportedRequest struct {
	Versions []ReportedVersion `json:"versions"`
	Cursor   string            `json:"cursor,omitzero"`
	More     bool              `json:"more"`
}

// ReportedVersion is reports that are about the same words. Copy is nil once those are no longer kept.
type ReportedVersion struct {
	Reports []wire.Report `json:"reports"`
	Copy    *Copy         `json:"request,omitzero"`

	revision int
}

// ReportsOf returns a page of the reports about a request, which may have been deleted, the newest first.
func (s *Service) ReportsOf(ctx context.Context, p identity.Principal, requestID string, in wire.PageInput) (out ReportedRequest, err error) {
	before, limit, err := reportsPage(in)
	if err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.ReportsList, func(act *identity.Act) error {
		reports, err := act.Tx.ReportsOf(requestID, before, limit+1)
		if err != nil || len(reports) == 0 || !act.Keys.Has(reports[0].KeySeq) {
			return cmp.Or(err, error(errNoReports))
		}
		reports, out.Cursor, out.More = paging.Cut(paging.Reports, reports, limit, seqOfReport)
		for _, r := range reports {
			if err := out.add(act.Tx, r); err != nil {
				return err
			}
		}
		return nil
	})
	return out, err
}

func (out *ReportedRequest) add(tx *store.Tx, r store.Report) error {
	reported, err := copyKeptBy(tx, r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(out.Versions, func(v ReportedVersion) bool { return v.revision == r.Revision })
	if i < 0 {
		i = len(out.Versions)
		out.Versions = append(out.Versions, ReportedVersion{revision: r.Revision})
	}
	version := &out.Versions[i]
	version.Reports = append(version.Reports, results.DescribeReport(r, reported.Title))
	if version.Copy != nil || reported.Whole == nil {
		return nil
	}
	return json.Unmarshal(reported.Whole, &version.Copy)
}

// EraseReports deletes the words and the copies of the reports about a request before their time, and returns how many had any.
func (s *Service) EraseReports(ctx context.Context, p identity.Principal, requestID string) (erased int, err error) {
	const few = 200
	for before, more := int64(math.MaxInt64), true; more && err == nil; {
		err = identity.DoBatch(ctx, s.core, p, identity.ReportsErase, func(act *identity.Act) error {
			reports, err := act.Tx.ReportsOf(requestID, before, few)
			if err == nil && len(reports) == 0 && before == math.MaxInt64 {
				return errNoReports
			}
			more = len(reports) == few
			for _, r := range reports {
				before = r.Seq
				if r.KeepUntil.IsZero() {
					continue
				}
				if erased == 0 {
					act.Done(requestID)
				}
				erased++
				err = errors.Join(err, act.Tx.EmptyReport(r))
			}
			return err
		})
	}
	return erased, err
}
