package app

import (
	"sayso/app/ask"
	"sayso/app/chat"
	"sayso/app/core"
	"sayso/app/gate"
	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/app/notify"
	"sayso/app/operator"
	"sayso/app/person"
	"sayso/app/present"
	"sayso/app/results"
	"sayso/app/retention"
	"sayso/app/search"
	"sayso/app/task"
	"sayso/app/usage"
)

// Services are the operations on one data directory. A door is given those that it needs.
type Services struct {
	Ask       *ask.Service
	Chat      *chat.Service
	Gates     *gate.Service
	Keys      *keys.Service
	Notify    *notify.Service
	Operator  *operator.Service
	Person    *person.Service
	Results   *results.Service
	Retention *retention.Service
	Search    *search.Service
	SignIns   *identity.SignIns
	Tasks     *task.Service
	Usage     *usage.Service
}

func newServices(c *core.Core) Services {
	searches := search.New(c)
	return Services{
		Ask: ask.New(c), Chat: chat.New(c), Gates: gate.New(c), Keys: keys.New(c), Notify: notify.New(c), Operator: operator.New(c, searches), Results: results.New(c),
		Person: person.New(c), Retention: retention.New(c), Search: searches, SignIns: identity.NewSignIns(c), Tasks: task.New(c), Usage: usage.New(c),
	}
}

// Presenter returns the operations as agents get them, with results of any size.
func (a *App) Presenter() present.Presenter {
	return present.Presenter{Ask: a.Ask, Results: a.Results, Search: a.Search, Notify: a.Notify, Usage: a.Usage, OnlyStandbys: a.OnlyStandbys}
}
