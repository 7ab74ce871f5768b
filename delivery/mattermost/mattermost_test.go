package mattermost

import (
	"errors"
	"strings"
	"testing"

	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/mattermost/mattermosttest"
)

func start(t *testing.T) (*mattermosttest.Server, *Channel) {
	server := mattermosttest.Start(t, carriertest.Kim)
	return server, New(carrier.Options{}, server.URL, mattermosttest.Token)
}

func TestOnlyAnActivePersonWithThatVeryAddressIsWrittenTo(t *testing.T) {
	server, channel := start(t)
	for address, p := range map[string]mattermosttest.Person{
		"gone@acme.example": {Address: "gone@acme.example", Deactivated: true},
		"bot@acme.example":  {Address: "bot@acme.example", Bot: true},
		"rene@acme.example": {Address: "rené@acme.example", Alias: "rene@acme.example"},
		"sam@acme.example":  {Address: "ſam@acme.example"},
	} {
		server.Add(p)
		n := carriertest.Invitation()
		n.Address = address
		if o := channel.Send(t.Context(), n); !o.Unknown || o.Err != nil || len(server.Messages()) > 0 {
			t.Errorf("%+v: got %+v", p, o)
		}
	}
}

func TestTroubleWithTheSetUpNamesItsMend(t *testing.T) {
	server, hidden := start(t)
	server.Set(mattermosttest.Settings{HideAddresses: true})
	for mend, channel := range map[string]*Channel{
		"Show Email Address":        hidden,
		"channels.mattermost.token": New(carrier.Options{}, server.URL, "wrong"),
		"channels.mattermost.url":   New(carrier.Options{}, server.URL+"/api/v4", mattermosttest.Token),
	} {
		o := channel.Send(t.Context(), carriertest.Invitation())
		for _, err := range []error{o.Err, channel.Check(t.Context())} {
			if err == nil || !strings.Contains(err.Error(), mend) || o.Final || o.Unknown {
				t.Errorf("got %+v, %v, want %q in it", o, err, mend)
			}
		}
	}
}

func TestAFailingDatabaseIsNoMissingPersonOrPost(t *testing.T) {
	server, channel := start(t)
	ending := carriertest.Ending(channel.Send(t.Context(), carriertest.Invitation()).Handle)
	server.Set(mattermosttest.Settings{DatabaseDown: true})
	sent, ended := channel.Send(t.Context(), carriertest.Invitation()), channel.Send(t.Context(), ending)
	if sent.Unknown || sent.Err == nil || sent.Final || ended.Err == nil || ended.Final {
		t.Errorf("got %+v and %+v", sent, ended)
	}
}

func TestAPersonsTokenIsWarnedOf(t *testing.T) {
	server, channel := start(t)
	server.Set(mattermosttest.Settings{PersonalToken: true})
	if _, warned := errors.AsType[carrier.Caution](channel.Check(t.Context())); !warned {
		t.Error("there is no caution")
	}
}

func TestAPostThatCannotBeEdited(t *testing.T) {
	server, channel := start(t)
	ending := carriertest.Ending(channel.Send(t.Context(), carriertest.Invitation()).Handle)
	server.Set(mattermosttest.Settings{ForbidEdits: true})
	if o := channel.Send(t.Context(), ending); o.Err == nil || o.Final {
		t.Errorf("while it is there and the bot may not edit, got %+v", o)
	}
	server.Set(mattermosttest.Settings{PastEditTime: true})
	if o := channel.Send(t.Context(), ending); o.Err != nil || !server.Messages()[0].Deleted {
		t.Errorf("when it is too old, got %+v", o)
	}
}
