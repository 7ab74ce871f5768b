package store

// Group is a named list of people. Members is JSON.
type Group struct {
	Name, Members string
	// ByServer says that sayso serve recorded it.
	ByServer bool
}

func (g *Group) fields() []any { return []any{&g.Name, &g.ByServer} }

func (g *Group) secrets() secrets {
	return secrets{rowName("address_groups", g.Name), []any{&g.Members}}
}

// Groups returns them all, by name.
func (tx *Tx) Groups() ([]Group, error) {
	return all[Group](tx, `SELECT name, by_server, `+sealedColumns+` FROM address_groups ORDER BY name`)
}

// SetGroups replaces them all.
func (tx *Tx) SetGroups(groups []Group) error {
	if err := tx.exec(`DELETE FROM address_groups`); err != nil {
		return err
	}
	for _, g := range groups {
		if err := tx.execSealed(g.secrets(), `INSERT INTO address_groups (slot, sealed, name, by_server) VALUES (?, ?, ?, ?)`, g.fields()...); err != nil {
			return err
		}
	}
	return nil
}
