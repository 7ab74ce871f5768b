package app_test

import (
	"testing"

	"sayso/app/wire"
)

func TestAKeyFormSentAgainDoesNotUndoWhoeverTookItsChangeBack(t *testing.T) {
	s := start(t)
	admin, path := s.console(), "/keys/"+s.key.ID
	s.tighten(wire.KeyInput{MinApprovals: new(2)})
	loosen := admin.get(path).page().Fill("Fewest approvers", "1").Press("Save")
	admin.post(path, loosen).is(303)
	s.tighten(wire.KeyInput{MinApprovals: new(2)})

	again := admin.post(path, loosen).is(409).says("Nothing was saved", "and then changed back")
	equal(t, s.keyNamed("bot").MinApprovals, 2)
	admin.post(path, again.page().Press("Save")).is(303)
	equal(t, s.keyNamed("bot").MinApprovals, 1)
}

func TestAKeyFormThatWasRefusedStillKnowsItsAge(t *testing.T) {
	s := start(t)
	admin, path := s.console(), "/keys/"+s.key.ID
	form := admin.get(path).page().Fill("Owner’s email", "lee")
	s.tighten(wire.KeyInput{NoOpenLinks: new(true)})
	s.tighten(wire.KeyInput{NoOpenLinks: new(false)})
	form = admin.post(path, form.Press("Save")).is(422).page().Fill("Owner’s email", "lee@acme.example")
	admin.post(path, form.Press("Save")).is(409)
}
