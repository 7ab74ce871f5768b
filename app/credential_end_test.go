package app_test

import (
	"testing"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/retention"
	"sayso/app/wire"
)

func TestAWaitEndsWithItsKey(t *testing.T) {
	ends := map[string][]string{"rotate": {"keys", "rotate", "bot"}, "leaked": {"keys", "rotate", "bot", "--leaked"}, "revoke": {"keys", "revoke", "bot"}}
	for name, command := range ends {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			c := s.create(`{"title":"a"}`)
			newAgent, oldAgent := s.agent(), s.agentBy(way{"http", oldProtocol}, nil)
			waits := []func() reply{
				background(func() reply { return s.api("GET", "/v1/requests/"+c.RequestID+"/status?wait=50", "") }),
				background(func() reply { return s.api("GET", "/v1/events?wait=50", "") }),
				background(func() reply { return newAgent.call("getStatus", `{"requestId":%q,"wait":50}`, c.RequestID) }),
				background(func() reply {
					return oldAgent.call("getStatus", `{"requestId":%q,"wait":50,"until":"end"}`, c.RequestID)
				}),
			}
			s.waiters(len(waits))
			s.shell().prints(command...)
			for _, wait := range waits {
				wait().fails(fault.Unauthorized)
			}
		})
	}
}

func TestAWaitEndsWithItsToken(t *testing.T) {
	for name, end := range map[string]func(oauthClient, wire.Tokens){
		"revoked": func(c oauthClient, tokens wire.Tokens) { c.revoke(tokens.RefreshToken).is(200) },
		"expired": func(c oauthClient, _ wire.Tokens) { c.clock.Advance(10 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			c, client := s.create(`{"title":"a"}`), s.oauthClient()
			tokens := client.signIn()
			s.clock.Advance(time.Hour - 10*time.Second)
			signedIn := s.as(wire.Key{Key: tokens.AccessToken}).agent()
			wait := background(func() reply { return signedIn.call("getStatus", `{"requestId":%q,"wait":50}`, c.RequestID) })
			s.waiters(1)
			end(client, tokens)
			wait().fails(fault.Unauthorized)
		})
	}
}

func TestACreationThatWaitsForItsMailGivesNoLinkToAKeyThatHasLeaked(t *testing.T) {
	s, server := startWithMail(t)
	release := server.Hold()
	creating := background(func() reply { return s.api("POST", "/v1/requests", `{"title":"a",`+toKim+`}`) })
	s.eventually("the request", func() bool {
		return len(must(s.Search.List(t.Context(), operator, wire.ListInput{}))(t).Requests) == 1
	})
	must(s.Keys.Rotate(t.Context(), operator, "bot", true))(t)
	release()
	creating().fails(fault.Unauthorized)
}

func TestNoOperationTrustsItsDoor(t *testing.T) {
	s := start(t)
	c, ctx := s.create(`{"title":"a"}`), t.Context()
	errOf := func(_ any, err error) error { return err }
	forAdmins := func(p identity.Principal) []error {
		return []error{
			errOf(s.Keys.Create(ctx, p, "new", wire.KeyInput{})), errOf(s.Keys.List(ctx, p)), errOf(s.Keys.Update(ctx, p, "bot", allow("@a.example"))),
			errOf(s.Keys.Rotate(ctx, p, "bot", false)), errOf(s.Keys.Revoke(ctx, p, "bot")),
			errOf(s.Operator.Audit(ctx, p, wire.AuditInput{})), s.Operator.FollowAudit(ctx, p, time.Time{}, nil), errOf(s.Operator.Attention(ctx, p, 1)),
			errOf(s.Operator.Reports(ctx, p, wire.PageInput{})), s.Operator.MarkReportsRead(ctx, p, s.clock.Now()), errOf(s.Operator.Titles(ctx, p, nil)),
			s.Operator.Note(ctx, p, identity.Backup, ""), errOf(s.Usage.Stats(ctx, p, wire.StatsInput{})), errOf(s.Ask.Extend(ctx, p, c.RequestID, 1, ask.Seen{})),
			errOf(s.Retention.ExportPerson(ctx, p, kim)), errOf(s.Retention.ErasePerson(ctx, p, kim)), errOf(s.Purge(ctx, p, retention.PurgeOptions{})),
			errOf(s.SignIns.Link(ctx, p)), errOf(s.SignIns.List(ctx, p, "")), s.SignIns.EndAll(ctx, p),
		}
	}
	for i, err := range forAdmins(identity.Local()) {
		if !fault.Is(err, fault.Forbidden) {
			t.Errorf("call %d gives a key %v", i, err)
		}
	}
	nobody, target := identity.Principal{}, wire.Target{RequestID: c.RequestID}
	for i, err := range append(forAdmins(nobody),
		errOf(s.Ask.Create(ctx, nobody, wire.CreateInput{Title: "a"})), errOf(s.Ask.Status(ctx, nobody, wire.StatusInput{Target: target}, nil)),
		errOf(s.Ask.Close(ctx, nobody, wire.CloseInput{Target: target})), errOf(s.Search.List(ctx, nobody, wire.ListInput{})),
	) {
		if !fault.Is(err, fault.Unauthorized) {
			t.Errorf("call %d gives nobody %v", i, err)
		}
	}
}
