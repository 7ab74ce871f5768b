package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

// tooMuch has a prefill that one approver can mend, and several cannot.
const tooMuch = `"schema":{"properties":{"amount":{"type":"integer","maximum":500}}},"prefill":{"amount":1200}`

func TestAValueThatNobodyCouldMendIsNeverLocked(t *testing.T) {
	s := start(t)
	alone := s.create(`{"title":"a","approval":{},` + tooMuch + `}`)
	s.update(alone, `{"addRecipients":[{}]}`).fails(fault.InvalidRequest, "/addRecipients")
	s.answer(alone.Links[0].URL, `{"decision":"approved","data":{"amount":500}}`).is(201)

	either := s.create(`{"title":"a","approval":{"policy":"any"},` + tooMuch + `,` + approvers(2) + `}`)
	s.create(`{"title":"a","approval":{"policy":"any"},` + refund + `,` + approvers(2) + `}`)
	equal(t, fmt.Sprint(s.tighten(wire.KeyInput{MinApprovals: new(2)})), "["+either.RequestID+"]")
}

func TestASchemaCannotHideWhatIsApproved(t *testing.T) {
	s := start(t)
	const withoutAmount = `{"schema":{"properties":{"note":{"type":"string"}}}}`
	s.update(s.create(`{"title":"a","approval":{},`+refund+`}`), withoutAmount).fails(fault.InvalidRequest, "/schema")
	contains(t, s.update(s.create(`{"title":"a",`+refund+`}`), withoutAmount).is(200).body, "are not shown")
}

func TestAnUpdateCannotLeaveTooFewBesideSomeoneErased(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{"policy":{"n":2}},` + approvers(3) + `}`)
	must(s.Retention.ErasePerson(t.Context(), operator, approver))(t)
	s.update(c, `{"removeRecipientIds":["`+c.Links[1].RecipientID+`"]}`).fails(fault.InvalidRequest, "/removeRecipientIds")
	equal(t, s.status(c).Verdict, "pending")
}

func TestTheAgentIsToldThatNoCodeCanBeSent(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{},` + approvers(1) + `}`)
	s.tighten(wire.KeyInput{RequireVerify: new(true)})
	contains(t, strings.Join(s.status(c).Warnings, ""), "cannot be sent")
}
