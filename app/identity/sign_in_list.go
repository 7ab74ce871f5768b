package identity

import (
	"context"
	"errors"

	"sayso/store"
)

// MostListed is how many of an area's sign-ins List returns.
const MostListed = 200

// List returns the browsers that are signed in, the newest of each area first. With an address, it returns only that one's.
func (s *SignIns) List(ctx context.Context, p Principal, address string) (list []SignIn, err error) {
	err = Do(ctx, s.core, p, SignInsRead, func(act *Act) error {
		if address != "" {
			rows, err := act.Tx.SignInsByEmail(s.core.Keyring.EmailHash(address))
			list = s.inForce(rows)
			return err
		}
		admins, adminsErr := act.Tx.NewestSignIns(string(Dashboard), true, MostListed)
		people, peopleErr := act.Tx.NewestSignIns(string(Inbox), true, MostListed)
		list = s.inForce(append(admins, people...))
		return errors.Join(adminsErr, peopleErr)
	})
	return list, err
}

func (s *SignIns) inForce(rows []store.SignIn) (list []SignIn) {
	for _, row := range rows {
		if row.Spent && s.holds(row) {
			list = append(list, s.describe(row))
		}
	}
	return list
}
