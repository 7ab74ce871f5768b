package retention

import (
	"time"

	"sayso/store"
)

// nextReportDue returns when the next report that has outlived its request loses its comment and its copy, or the zero time.
func nextReportDue(tx *store.Tx) (time.Time, error) {
	reports, err := tx.ReportsToEmpty(1)
	if len(reports) == 0 {
		return time.Time{}, err
	}
	return reports[0].KeepUntil, err
}

func emptyDueReports(tx *store.Tx, by time.Time) error {
	reports, err := tx.ReportsToEmpty(batch)
	for _, r := range reports {
		if r.KeepUntil.After(by) {
			break
		}
		if err := tx.EmptyReport(r); err != nil {
			return err
		}
	}
	return err
}
