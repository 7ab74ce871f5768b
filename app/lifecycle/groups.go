package lifecycle

import (
	"sayso/app/wire"
	"sayso/store"
)

// Groups returns the operator's groups, as the process that serves has recorded them.
func Groups(tx *store.Tx) (groups wire.Groups, err error) {
	rows, err := tx.Groups()
	for _, row := range rows {
		groups = append(groups, wire.Group{Name: row.Name, Members: wire.StoredList[wire.Member](row.Members)})
	}
	return groups, err
}
