package doctor

import (
	"fmt"
	"time"

	"sayso/app/retention"
	"sayso/store"
)

func (p Patient) clock(c check, in *store.Inspection) error {
	hold, err := retention.HoldAt(in.Tx, p.Now)
	if err != nil {
		return err
	}
	if hold.Ahead == 0 {
		c.ok("it has made no jump that holds up deletions")
		return nil
	}
	ahead, left := hold.Rounded()
	c.warn(fmt.Sprintf("it has jumped %s ahead, or Sayso was not in use for that long, so what fell due meanwhile is kept for %s more of running", ahead, left),
		fmt.Sprintf("If it is not %s, put the clock right. If it is, wait, or run sayso purge --trust-clock.", p.Now.UTC().Format(time.DateTime+" MST")))
	return nil
}
