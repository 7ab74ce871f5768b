package notify

import (
	"sayso/app/outbox"
	"sayso/store"
)

// OtherLists has, by channel, how many invitations wait for each of a key's other large requests. They share its limits.
type OtherLists map[string][]int

// OtherListsOf returns the lists that a large request takes turns with. A small request waits behind none.
func OtherListsOf(tx *store.Tx, site store.Site, r *store.Request) (OtherLists, error) {
	if r.Asked < outbox.BulkFrom {
		return nil, nil
	}
	others := OtherLists{}
	for _, channel := range site.Channels() {
		waiting, err := tx.WaitingByRequest(outbox.Lane(r, channel, outbox.Invitation), outbox.Invitation, r.Seq)
		if err != nil {
			return nil, err
		}
		others[channel] = waiting
	}
	return others, nil
}
