package doctor

import (
	"fmt"

	"sayso/app/config"
	"sayso/render/form"
	"sayso/store"
)

const mostQuotasNamed = 20

func (p Patient) quotas(c check, in *store.Inspection) error {
	quota := p.Config.Uploads
	nearlyFull := quota.NearlyFull()
	uses, err := in.QuotasFrom(store.AllKeys(), nearlyFull.MaxPerKey, nearlyFull.MaxPerRequest, mostQuotasNamed)
	if err != nil {
		return err
	}
	counts, err := in.FileCountsFrom(store.AllKeys(), config.NearlyMostUnsentFiles, mostQuotasNamed)
	if err != nil {
		return err
	}
	for _, count := range counts {
		c.warn(fmt.Sprintf("the request %s has %d of its %d unsent files", count.RequestID, count.Files, config.MostUnsentFiles),
			"Close the request if its link is being abused. Otherwise they give way once they are a day old.")
	}
	if len(uses)+len(counts) == 0 {
		c.ok("no key or open request is near its quota")
	}
	for _, use := range uses {
		if use.RequestID == "" {
			c.warn(fmt.Sprintf("the key %s has %s of its %s for uploads and drafts", use.KeyName, form.SizeText(use.Bytes), form.SizeText(quota.MaxPerKey)),
				"Delete requests of that key whose files are no longer needed, or raise uploads.max_per_key.")
		} else {
			c.warn(fmt.Sprintf("the request %s has %s of its %s for uploads and drafts", use.RequestID, form.SizeText(use.Bytes), form.SizeText(quota.MaxPerRequest)),
				"Raise uploads.max_per_request, or close the request if its link is being abused.")
		}
	}
	return nil
}
