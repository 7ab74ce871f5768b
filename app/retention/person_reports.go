package retention

import (
	"context"

	"sayso/app/identity"
	"sayso/app/results"
	"sayso/app/wire"
)

// Reports returns how many reports of abuse came from the address.
func (f Found) Reports() int { return len(f.reports) }

// searchReports goes by the address, since a report outlives its recipient and its request.
func (f *search) searchReports(ctx context.Context) error {
	return f.read(ctx, func(act *identity.Act) (err error) {
		f.found.reports, err = act.Tx.ReportsBySender(f.core.Keyring.EmailHash(f.address.text))
		return err
	})
}

func (f Found) describeReports() (reports []wire.Report) {
	for _, r := range f.reports {
		reports = append(reports, results.DescribeReport(r, ""))
	}
	return reports
}

// blankReports leaves the copies of what was reported, which are agents' words.
func (e *erasure) blankReports(ctx context.Context) error {
	for _, r := range e.found.reports {
		if err := e.write(ctx, func(act *identity.Act) (bool, error) { return true, act.Tx.BlankReport(r.Seq) }); err != nil {
			return err
		}
		e.out.Reports++
	}
	return nil
}
