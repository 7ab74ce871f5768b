package retention

import (
	"context"
	"errors"

	"sayso/app/identity"
	"sayso/app/wire"
)

// SignIns returns how many sign-ins and unused links the address has.
func (f Found) SignIns() int { return len(f.signIns) }

// Absences returns how many absences the address is in: its own, and those for which it is the deputy.
func (f Found) Absences() int { return len(f.absences) }

func (f *search) searchSignInsAndAbsences(ctx context.Context) error {
	return f.read(ctx, func(act *identity.Act) error {
		hash := f.core.Keyring.EmailHash(f.address.text)
		signIns, signInsErr := act.Tx.SignInsByEmail(hash)
		absences, absencesErr := act.Tx.AbsencesWith(hash)
		f.found.signIns, f.found.absences = signIns, absences
		return errors.Join(signInsErr, absencesErr)
	})
}

func (f Found) describeSignIns() (list []wire.SignIn) {
	for _, s := range f.signIns {
		list = append(list, wire.SignIn{
			To: s.Area, Unused: !s.Spent, Since: s.CreatedAt, Until: s.ExpiresAt,
			ProviderAccount: wire.ProviderAccount{Issuer: s.Issuer, Subject: s.Subject}, Groups: wire.StoredList[string](s.Groups),
		})
	}
	return list
}

// describeAbsences leaves out of another's absence who that is at the provider.
func (f Found) describeAbsences() (list []wire.Absence) {
	for _, a := range f.absences {
		absence := wire.Absence{Email: a.Email, Deputy: a.Deputy, From: a.BeginsAt, Until: a.EndsAt}
		if a.Email == f.Email {
			absence.TimeZone, absence.ProviderAccount = a.Zone, wire.ProviderAccount{Issuer: a.Issuer, Subject: a.Subject}
		}
		list = append(list, absence)
	}
	return list
}

// endSignInsAndAbsences goes first, so that no seat goes to or from them while their places are erased.
func (e *erasure) endSignInsAndAbsences(ctx context.Context) error {
	if e.found.SignIns()+e.found.Absences() == 0 {
		return nil
	}
	err := e.write(ctx, func(act *identity.Act) (bool, error) {
		var errs []error
		for _, s := range e.found.signIns {
			errs = append(errs, act.Tx.DeleteSignIn(s.Seq))
		}
		for _, a := range e.found.absences {
			errs = append(errs, act.Tx.DeleteAbsence(a.Seq))
		}
		return true, errors.Join(errs...)
	})
	if err == nil {
		e.out.SignIns, e.out.Absences = e.found.SignIns(), e.found.Absences()
	}
	return err
}
