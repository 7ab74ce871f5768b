package app_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/wire"
)

const inChat = `{"title":"Lunch?","audience":{"kind":"chat"},"prefill":{"guests":2},"schema":{"required":["zip"],"properties":{
	"zip":{"type":"string","pattern":"^\\d{5}$"},"guests":{"type":"integer","minimum":0,"maximum":20},"note":{"anyOf":[{"type":"string"},{"type":"null"}]},
	"dish":{"oneOf":[{"const":"f","title":"Fish"},{"const":"v","title":"Greens"}]},"sides":{"type":"array","uniqueItems":true,"items":{"enum":["a","b"]}}}}}`

// user gives replies in turn, each an action or the content that it accepts with.
type user struct {
	replies []string
	asked   []*sdk.ElicitParams
}

func (u *user) options() *sdk.ClientOptions {
	return &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		u.asked = append(u.asked, r.Params)
		if len(u.asked) > len(u.replies) {
			return nil, errors.New("nobody is there")
		}
		result := &sdk.ElicitResult{Action: u.replies[len(u.asked)-1]}
		if json.Unmarshal([]byte(result.Action), &result.Content) == nil {
			result.Action = "accept"
		}
		return result, nil
	}}
}

func (s *site) chat(input string, replies ...string) (wire.Created, *user) {
	s.t.Helper()
	u := &user{replies: replies}
	c := s.agentBy(way{"http", newProtocol}, u.options()).create(input)
	equal(s.t, len(u.asked), len(replies))
	return c, u
}

func TestThePersonInTheChatAnswersInOneCall(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		u := &user{replies: []string{`{"note":" ","guests":3,"zip":" 01234 ","dish":"v"}`}}
		a := start(t).agentBy(w, u.options())
		c := a.create(inChat)
		if w.protocol == oldProtocol { // it has no choice of several, and over HTTP the server cannot ask back
			equal(t, len(u.asked), 0)
			contains(t, c.Next, "show your user the link")
			u.replies = []string{`{"answer":"Yes"}`}
			equal(t, a.create(`{"title":"Lunch?","audience":{"kind":"chat"}}`).Status == "complete", w.transport == "stdio")
			return
		}
		equal(t, string(c.Status)+string(c.Responses[0].Data), `complete{"zip":"01234","guests":3,"dish":"v"}`)
		equal(t, a.status(c, "").Responses[0].ResponseID, c.Responses[0].ResponseID)
		equal(t, len(decode[wire.List](a.call("listRequests", "{}")).Requests), 1)
		equal(t, string(must(json.Marshal(u.asked[0].RequestedSchema))(t)), `{"properties":{`+
			`"dish":{"enum":["f","v"],"enumNames":["Fish","Greens"],"title":"Dish","type":"string"},`+
			`"guests":{"default":2,"maximum":20,"minimum":0,"title":"Guests","type":"integer"},"note":{"title":"Note","type":"string"},`+
			`"sides":{"items":{"enum":["a","b"],"type":"string"},"title":"Sides","type":"array"},"zip":{"title":"Zip","type":"string"}},"required":["zip"],"type":"object"}`)
	})
}

func TestDecliningIsRecordedAndCancellingIsNot(t *testing.T) {
	s := start(t)
	c, _ := s.chat(inChat, "decline")
	equal(t, string(c.Status)+string(c.Responses[0].Decision), "completedeclined")
	c, _ = s.chat(inChat, "cancel")
	equal(t, c.Status, "pending")
	contains(t, c.Next, "dismissed")
	s.answer(c.Links[0].URL, `{"data":{"zip":"01234"}}`).is(201)
}

func TestAChatAnswerPassesTheSameChecks(t *testing.T) {
	s := start(t)
	const card = `{"zip":"01234","note":"4111 1111 1111 1111"}`
	c, u := s.chat(inChat, `{"zip":"x"}`, card, `{"zip":"01234"}`)
	contains(t, u.asked[1].Message, "\nZip: ")
	contains(t, u.asked[2].Message, "Note: Never enter a password or a card number")
	equal(t, c.Status, "complete")

	c, _ = s.chat(inChat, card, card, card)
	equal(t, len(s.status(c).Responses), 0)
	contains(t, c.Next, "nothing was recorded")
	s.agentBy(way{"http", newProtocol}, u.options()).call("createRequest", `{"title":"Your password?","audience":{"kind":"chat"}}`).fails(fault.AsksForSecret, "/title")
}

func TestAFormThatIsNotFlatGetsALink(t *testing.T) {
	s := start(t)
	for _, schema := range []string{
		`{"properties":{"a":{"properties":{"b":{"type":"string"}}}}}`, `{"type":"string"}`, `{"properties":{"a":{"type":"string","format":"binary"}}}`,
		`{"properties":{"a":{"type":"boolean"}},"if":{"required":["a"]},"then":{"properties":{"b":{"type":"string"}}}}`, `{"properties":{"a":{"enum":[1,"b"]}}}`,
		`{"properties":{"a":{"type":"string","readOnly":true,"default":"x"}}}`, `{"additionalProperties":{"type":"string"}}`,
	} {
		c, _ := s.chat(`{"title":"a","audience":{"kind":"chat"},"schema":` + schema + `}`)
		s.visit(c.Links[0].URL).is(200)
	}
	contains(t, s.create(inChat).Next, "show your user the link")
	contains(t, s.agentBy(way{"stdio", oldProtocol}, new(user).options()).create(`{"title":"a","audience":{"kind":"chat"}}`).Links[0].URL, "/r/")
}

func TestAnApprovalInTheChatTakesAChoiceAndNeverStandsInForACode(t *testing.T) {
	s, _ := startWithMail(t)
	const approval = `{"title":"Deploy?","audience":{"kind":"chat"%s},"approval":{"reason":"It is tested.","details":{"v":"4.2"}%s}}`
	c, u := s.chat(fmt.Sprintf(approval, "", ""), `{"decision":"approved","comment":"Go"}`)
	equal(t, string(c.Verdict)+c.Responses[0].Comment, "approvedGo")
	equal(t, c.Unverified, true)
	equal(t, u.asked[0].Message, "Deploy?\n\nIt is tested.\n\nExactly what you are asked to approve:\n{\n  \"v\": \"4.2\"\n}")
	for _, no := range []string{`{"decision":"declined"}`, "decline"} {
		c, _ = s.chat(fmt.Sprintf(approval, "", ""), no)
		equal(t, c.Verdict, "declined")
	}

	const asKim = `,"recipients":[{"email":"kim@example.com"}]`
	c, _ = s.chat(fmt.Sprintf(approval, asKim, `,"verify":"email"`))
	strict, _ := s.as(s.newKey("strict", wire.KeyInput{RequireVerify: new(true)})).chat(fmt.Sprintf(approval, asKim, ""))
	equal(t, string(c.Status+strict.Status)+strict.Links[0].URL, "pendingpending")

	// A client that makes up the state from the link gets no further than the link would.
	forged := func(by *site, link string) *sdk.CallToolResult {
		return must(by.agentBy(way{"http", newProtocol}, &sdk.ClientOptions{MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true}}).CallTool(t.Context(), &sdk.CallToolParams{
			Name: "createRequest", RequestState: link[len(link)-32:] + " 1 1",
			InputResponses: sdk.InputResponseMap{"answer": &sdk.ElicitResult{Action: "accept", Content: map[string]any{"decision": "approved"}}},
		}))(t)
	}
	forged(s, c.Links[0].URL)
	equal(t, s.status(c).Verdict, "pending")
	plain := s.create(`{"title":"a","approval":{}}`)
	equal(t, forged(s.as(s.newKey("other", wire.KeyInput{})), plain.Links[0].URL).IsError, true)
	equal(t, s.status(plain).Verdict, "pending")
}

func TestRepeatingAChatRequestWhosePersonWasErased(t *testing.T) {
	s := start(t)
	const input = `{"title":"Lunch?","idempotencyKey":"k","audience":{"kind":"chat","recipients":[{"email":"kim@example.com"}]}}`
	first, _ := s.chat(input, "cancel")
	must(s.Retention.ErasePerson(t.Context(), operator, kim))(t)
	again, _ := s.chat(input)
	equal(t, fmt.Sprint(again.RequestID, " ", again.Status, " ", len(again.Links)), first.RequestID+" closed 0")
}
