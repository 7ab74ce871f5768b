package inbox

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"sayso/app/identity"
	"sayso/app/person"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/typed"
)

func (v *visit) absenceView(a *person.Absence) *render.Absence {
	if a == nil {
		return nil
	}
	return &render.Absence{Deputy: a.Deputy, FirstDay: a.FirstDay, LastDay: a.LastDay, UnderWay: a.UnderWay, KeepsSSO: v.Browsers.HasProvider() && !a.CoversSSO}
}

// deputyPage begins from the absence that they have, or else from today.
func (v *visit) deputyPage() (render.DeputyPage, error) {
	absence, err := v.Person.Absence(v.r.Context(), v.cookie)
	page := render.DeputyPage{
		Frame: v.frame(), Path: v.root(), Absence: v.absenceView(absence), Errors: map[string]string{},
		FirstDay: v.Clock.Now().UTC().Format(time.DateOnly), Zone: "UTC",
	}
	if absence != nil {
		page.Deputy, page.FirstDay, page.LastDay = absence.Deputy, absence.FirstDay.Format(time.DateOnly), absence.LastDay.Format(time.DateOnly)
		page.Zone, page.ZoneKnown = absence.FirstDay.Location().String(), true
	}
	return page, err
}

func (v *visit) showDeputy() error {
	page, err := v.deputyPage()
	if err != nil {
		return err
	}
	if person.MustSignInAgain(v.person, v.Clock.Now()) {
		v.blame(&page, person.NeedsRecentSignIn)
		page.Closed = true
	}
	return v.show(render.Deputy(page))
}

func (v *visit) nameDeputy() error {
	page, err := v.deputyPage()
	if err != nil {
		return err
	}
	zone, _ := v.Locales.Zone(v.input(render.InputZone))
	zone = cmp.Or(zone, time.UTC)
	page.Deputy, page.FirstDay, page.LastDay = v.input(render.InputDeputy), v.input(render.InputFirstDay), v.input(render.InputLastDay)
	page.Zone, page.ZoneKnown = zone.String(), true
	plan := person.Plan{Deputy: page.Deputy, FirstDay: v.day(&page, render.InputFirstDay), LastDay: v.day(&page, render.InputLastDay), Zone: zone, Lang: v.words.Lang}
	if len(page.Errors) > 0 {
		return v.respond(http.StatusUnprocessableEntity, render.Deputy(page))
	}
	err = v.Person.NameDeputy(v.r.Context(), v.cookie, plan)
	if refusal, refused := errors.AsType[person.AbsenceFault](err); refused {
		v.blame(&page, refusal)
		return v.respond(http.StatusUnprocessableEntity, render.Deputy(page))
	}
	if err != nil {
		return err
	}
	return v.goTo("", nil) // which says who their deputy is, and shows what has stayed with them
}

// day reads a date, or notes on the page that there is none.
func (v *visit) day(page *render.DeputyPage, input string) time.Time {
	date, ok := typed.Date(v.input(input))
	if !ok || !typed.LikelyYears().Has(date.Year()) {
		page.Errors[input] = v.words.T("deputy.error.day")
	}
	return date
}

// blame puts a refusal beside the input that it is about.
func (v *visit) blame(page *render.DeputyPage, refusal person.AbsenceFault) {
	switch refusal {
	case person.DeputyNoAddress:
		page.Errors[render.InputDeputy] = v.words.T("delegate.error.address")
	case person.DeputyIsSelf:
		page.Errors[render.InputDeputy] = v.words.T("deputy.error.self")
	case person.DeputyOtherDomain:
		page.Errors[render.InputDeputy] = v.words.T("delegate.error.domain", "Domain", render.Isolate(string(wire.DomainOf(v.person.Address()))))
	case person.EndsBeforeBegin:
		page.Errors[render.InputLastDay] = v.words.T("deputy.error.order")
	case person.EndsInPast:
		page.Errors[render.InputLastDay] = v.words.T("deputy.error.past")
	case person.EndsTooLate:
		page.Errors[render.InputLastDay] = v.words.T("deputy.error.long")
	case person.NobodyToTell:
		page.Notice = v.words.T("deputy.error.channel")
	case person.NeedsRecentSignIn:
		page.Notice = v.words.T("deputy.error.signIn")
		page.SignInURL = v.Browsers.ProviderURL(identity.Visit{Area: identity.Inbox, Demand: identity.Recently, Next: "/inbox/deputy"})
	}
}

func (v *visit) endAbsence() error {
	if err := v.Person.EndAbsence(v.r.Context(), v.cookie); err != nil {
		return err
	}
	return v.finish("", doneAbsenceEnded)
}
