package person

import (
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// mostDaysAway keeps a deputy from becoming one for good.
const mostDaysAway = 366

// Absence is the days on which a person's approvals go to their deputy.
type Absence struct {
	Deputy string
	// FirstDay and LastDay are each a time on that day, in the person's zone.
	FirstDay, LastDay time.Time
	// UnderWay says that it has begun. CoversSSO says that approvals which need single sign-on go to the deputy too.
	UnderWay, CoversSSO bool
}

// Plan is an absence as someone has entered it.
type Plan struct {
	Deputy string
	// FirstDay and LastDay are dates, which begin and end in the Zone.
	FirstDay, LastDay time.Time
	Zone              *time.Location
	// Lang is that of the mail which confirms it.
	Lang string
}

// startOf returns when a day begins, which is at one where a change of the clocks skips midnight.
func (p Plan) startOf(date time.Time) time.Time {
	midnight := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, p.Zone)
	if midnight.Day() != date.Day() {
		return midnight.Add(time.Hour)
	}
	return midnight
}

// MustSignInAgain reports whether someone signed in at the provider too long ago to name a deputy, who can then approve in their name for days.
func MustSignInAgain(p *identity.Person, now time.Time) bool {
	return p.Method == identity.ByProvider && !p.RecentAtProvider(now)
}

// AbsenceFault is what is wrong with an absence that someone has entered.
type AbsenceFault string

// The faults.
const (
	DeputyNoAddress   AbsenceFault = "address"
	DeputyIsSelf      AbsenceFault = "self"
	DeputyOtherDomain AbsenceFault = "domain"
	EndsBeforeBegin   AbsenceFault = "order"
	EndsInPast        AbsenceFault = "past"
	EndsTooLate       AbsenceFault = "long"
	NeedsRecentSignIn AbsenceFault = "signIn"
	NobodyToTell      AbsenceFault = "channel"
)

func (f AbsenceFault) Error() string { return "the absence is refused: " + string(f) }

// Absence returns a person's own, or nil if they have named no deputy.
func (s *Service) Absence(ctx context.Context, cookie string) (absence *Absence, err error) {
	err = identity.AsPerson(ctx, s.core, s.core.Read, cookie, func(tx *store.Tx, p *identity.Person) (err error) {
		absence, err = s.absenceOf(tx, p)
		return err
	})
	return absence, err
}

func (s *Service) absenceOf(tx *store.Tx, p *identity.Person) (*Absence, error) {
	row, err := tx.AbsenceOf(s.core.Keyring.EmailHash(p.Address()))
	now := s.core.Now()
	if err != nil || !now.Before(row.EndsAt) {
		return nil, store.IgnoreMissing(err)
	}
	zone, err := time.LoadLocation(row.Zone)
	if err != nil {
		return nil, err
	}
	return &Absence{
		Deputy: row.Deputy, FirstDay: row.BeginsAt.In(zone), LastDay: row.EndsAt.Add(-time.Second).In(zone),
		UnderWay: !now.Before(row.BeginsAt), CoversSSO: row.Subject != "",
	}, nil
}

// NameDeputy takes the place of any absence that a person had. Its error may be an AbsenceFault.
// If the absence has begun, the approvals that wait for them are passed on before it returns.
func (s *Service) NameDeputy(ctx context.Context, cookie string, plan Plan) error {
	_, address, _ := wire.ParseAddress(plan.Deputy)
	row := store.Absence{Deputy: address, BeginsAt: plan.startOf(plan.FirstDay), EndsAt: plan.startOf(plan.LastDay.AddDate(0, 0, 1)), Zone: plan.Zone.String(), Lang: plan.Lang}
	row.DueAt = row.BeginsAt
	err := identity.AsPerson(ctx, s.core, s.core.Write, cookie, func(tx *store.Tx, p *identity.Person) error {
		row.Email, row.Issuer, row.Subject, row.NamedAt = p.Address(), p.Issuer, p.Subject, s.core.Now()
		if err := s.checkAbsence(tx, p, row); err != nil {
			return err
		}
		return s.replaceAbsence(tx, row)
	})
	if err != nil {
		return err
	}
	if err := s.SeeToAbsences(ctx); err != nil {
		fault.Log(ctx, s.core.Log, err) // the absence stands, and the sweep goes on
	}
	return nil
}

func (s *Service) checkAbsence(tx *store.Tx, p *identity.Person, row store.Absence) error {
	site, siteErr := tx.Site()
	keys, keysErr := tx.Keys()
	if err := errors.Join(siteErr, keysErr); err != nil {
		return err
	}
	listsDeputy := func(key store.Key) bool {
		list := lifecycle.AllowList(key)
		return !key.Revoked() && list != "" && list.Allows(row.Email) && list.Allows(row.Deputy)
	}
	switch now := s.core.Now(); {
	case !site.CanDeliver():
		return NobodyToTell
	case row.Deputy == "":
		return DeputyNoAddress
	case wire.Mailbox(row.Deputy) == wire.Mailbox(row.Email):
		return DeputyIsSelf
	case !wire.DomainOf(row.Email).Allows(row.Deputy) && !slices.ContainsFunc(keys, listsDeputy): // no approval could ever go to them
		return DeputyOtherDomain
	case !row.BeginsAt.Before(row.EndsAt):
		return EndsBeforeBegin
	case !now.Before(row.EndsAt):
		return EndsInPast
	case row.EndsAt.After(now.AddDate(0, 0, mostDaysAway+1)):
		return EndsTooLate
	case MustSignInAgain(p, now):
		return NeedsRecentSignIn
	}
	return nil
}

func (s *Service) replaceAbsence(tx *store.Tx, row store.Absence) error {
	hash := s.core.Keyring.EmailHash(row.Email)
	before, err := tx.AbsenceOf(hash)
	if store.IgnoreMissing(err) != nil {
		return err
	}
	if before.Deputy == row.Deputy && before.Subject == row.Subject && before.BeginsAt.Equal(row.BeginsAt) && before.EndsAt.Equal(row.EndsAt) { // a double tap
		return nil
	}
	span := "from " + row.BeginsAt.UTC().Format(time.RFC3339) + " until " + row.EndsAt.UTC().Format(time.RFC3339)
	if err := errors.Join(tx.DeleteAbsence(before.Seq), tx.InsertAbsence(&row, hash, s.core.Keyring.EmailHash(row.Deputy))); err != nil {
		return err
	}
	return errors.Join(
		s.confirm(tx, row),
		// An entry holds one address, so that each of the two can be erased alone.
		s.audit(tx, "absence set", row.Email, span),
		s.audit(tx, "absence deputy", row.Deputy, span),
	)
}

// confirm tells a person of their absence, in case it was someone else who had their browser.
func (s *Service) confirm(tx *store.Tx, row store.Absence) error {
	site, err := tx.Site()
	if err != nil || !site.CanMail {
		return err
	}
	return tx.InsertJob(outbox.AbsenceMail(row))
}

// EndAbsence dismisses a person's deputy. What has been passed on stays so.
func (s *Service) EndAbsence(ctx context.Context, cookie string) error {
	return identity.AsPerson(ctx, s.core, s.core.Write, cookie, func(tx *store.Tx, p *identity.Person) error {
		row, err := tx.AbsenceOf(s.core.Keyring.EmailHash(p.Address()))
		if err != nil {
			return store.IgnoreMissing(err)
		}
		return identity.EndAbsence(s.core, tx, identity.PersonActor, row)
	})
}

func (s *Service) audit(tx *store.Tx, action, address, cause string) error {
	return tx.InsertAuditEntry(store.AuditEntry{
		At: s.core.Now(), Actor: identity.PersonActor, Action: action, Email: address, EmailHash: s.core.Keyring.EmailHash(address), Cause: cause,
	})
}
