package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

var mishapSeeds = flag.Uint64("mishaps", 4, "fill in a form among mishaps with this `number` of seeds")

func TestNothingIsLostAmongMishaps(t *testing.T) {
	t.Parallel()
	for seed := range *mishapSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			o := beginOrdeal(t, seed)
			for range 12 {
				pick(o, mishaps)(o, pick(o, chores)(o))
				o.wantShown()
			}
			pick(o, endings)(o)
			o.wantRecorded()
		})
	}
}

// ordeal is a person who fills in a party form while all goes wrong around them.
type ordeal struct {
	*tab      // the one in front
	behind    *tab
	random    *rand.Rand
	server    *clockedServer
	request   request
	entered   party
	texts     int
	revisions int
}

func beginOrdeal(t *testing.T, seed uint64) *ordeal {
	o := &ordeal{random: rand.New(rand.NewPCG(seed, 0)), server: serveWithClock(t), entered: party{Guests: []guest{{}}}} //nolint:gosec // it must repeat
	audience := []string{`{"kind":"open"}`, `{"recipients":[{}]}`}[seed%2]
	o.request = o.server.create(`{"title":"Party","audience":` + audience + `,"schema":` + partySchema(0) + `}`)
	o.tab = open(t, o.request.Link)
	for _, first := range []chore{o.typing("Host", &o.entered.Host), o.typing("Guest 1 > Name", &o.entered.Guests[0].Name)} {
		o.calmly(first)
	}
	return o
}

// pick logs its choice, so that a failure tells its story.
func pick[T any](o *ordeal, from []named[T]) T {
	o.t.Helper()
	choice := from[o.random.IntN(len(from))]
	o.t.Log(choice.name)
	return choice.value
}

type named[T any] struct {
	name  string
	value T
}

// mishaps each get a chore done, with trouble before, during or after it.
var mishaps = []named[func(*ordeal, chore)]{
	{"and then a reload", func(o *ordeal, c chore) {
		o.calmly(c)
		o.reload()
		o.see(restored)
	}},
	{"on a broken line", func(o *ordeal, c chore) {
		mend := o.breakLine()
		c.do()
		o.settle()
		mend()
		o.tryAgain()
		c.done()
	}},
	{"on a slow line, typing on", func(o *ordeal, c chore) {
		release := o.server.line.stall(o.t, "")
		c.do()
		c.done()
		o.typeOn()
		release()
	}},
	{"and then a restore that fails, and a keystroke", func(o *ordeal, c chore) {
		o.calmly(c)
		mend := o.breakLine()
		o.reload()
		o.typeOn()
		o.settle()
		mend()
		o.tryAgain()
	}},
	{"and then a slow restore, a keystroke and a reload", func(o *ordeal, c chore) {
		o.calmly(c)
		release := o.server.line.stall(o.t, "")
		o.reloadNow()
		o.see("Bringing back")
		o.typeOn()
		o.reloadNow()
		o.see("Bringing back")
		release()
	}},
	{"and then a keystroke in the other tab", func(o *ordeal, c chore) {
		if o.behind == nil {
			o.behind = o.openBeside(o.request.Link)
		}
		o.calmly(c)
		o.tab, o.behind = o.behind, o.tab
		o.typeOn()
	}},
	{"after an update", func(o *ordeal, c chore) {
		o.update()
		o.calmly(c)
	}},
	{"and then an update and a reload", func(o *ordeal, c chore) {
		o.calmly(c)
		o.update()
		o.reload()
	}},
	{"and then an extension, days, and another link", func(o *ordeal, c chore) {
		o.calmly(c)
		o.waitDays(1 + o.random.IntN(13))
		o.visit(o.server.ask(contact).Link)
		o.visit(o.request.Link)
		o.see(restored)
	}},
	{"and then starting again, undone", func(o *ordeal, c chore) {
		o.calmly(c)
		o.reload()
		o.tap("Start again")
		o.wantValue("Host", "")
		o.tap("Undo")
	}},
}

// endings each send the form.
var endings = []named[func(*ordeal)]{
	{"sent on a broken line", func(o *ordeal) {
		mend := o.breakLine()
		o.tap("Send")
		o.see(dropped)
		o.settle()
		mend()
		o.tryAgain()
		o.sendUntilTaken()
	}},
	{"sent, the reply lost, and reloaded days later", func(o *ordeal) {
		o.server.line.mute.Store(true)
		o.tap("Send")
		o.see(dropped)
		o.settle()
		o.server.line.mute.Store(false)
		o.waitDays(o.random.IntN(3))
		o.reload()
		o.sendUntilTaken()
	}},
	{"sent from both tabs", func(o *ordeal) {
		other := o.openBeside(o.request.Link)
		o.sendUntilTaken()
		o.tab = other
		o.sendUntilTaken()
	}},
	{"saved, and sent from another device", func(o *ordeal) {
		o.tap("Save and finish later")
		o.see("Saved, but not sent yet")
		o.waitDays(o.random.IntN(3))
		o.tab = open(o.t, read[string](o.tab, "location.href"))
		o.wantShown()
		o.sendUntilTaken()
	}},
}

func (o *ordeal) calmly(c chore) {
	o.settle()
	c.do()
	c.done()
	o.settle()
}

// typeOn does not wait for the page to be at rest. A form of another revision takes no typing until its draft is back.
func (o *ordeal) typeOn() {
	if read[bool](o.tab, `person.control("Host").closest("[inert]") !== null`) {
		want(o.tab, true, `dispatchEvent(new Event("focus"))`)
		return
	}
	o.entered.Host = o.newText()
	o.fillNow("Host", o.entered.Host)
}

func (o *ordeal) breakLine() (mend func()) {
	l := o.server.line
	fault := pick(o, []named[*atomic.Bool]{{"cut", &l.down}, {"losing replies", &l.mute}, {"a bad gateway", &l.badGateway}})
	fault.Store(true)
	return func() { fault.Store(false) }
}

// tryAgain takes up each offer to.
func (o *ordeal) tryAgain() {
	for range 3 {
		o.settle()
		if _, err := evaluate[bool](o.tab, `Boolean(person.control("Try again"))`); err != nil {
			return
		}
		o.tap("Try again")
	}
	o.t.Fatal("trying again does not help")
}

// waitDays gives the link more time first, unless it has been answered.
func (o *ordeal) waitDays(days int) {
	if len(o.request.status().Responses) == 0 {
		o.server.call(http.MethodPatch, o.request.path(), `{"expiresIn":"14d"}`)
	}
	o.server.pass(days)
}

func (o *ordeal) update() {
	o.revisions++
	o.server.call(http.MethodPatch, o.request.path(), `{"schema":`+partySchema(o.revisions)+`}`)
}

// sendUntilTaken sends a second time if the first only told of an update.
func (o *ordeal) sendUntilTaken() {
	for range 2 {
		o.settle()
		if read[bool](o.tab, `document.querySelector("#send") !== null`) {
			o.wantShown()
			o.tap("Send")
			want(o.tab, false, `document.body.hasAttribute("aria-busy")`)
		}
	}
	want(o.tab, true, `document.querySelector(".end[data-tone=done]") !== null`)
	o.settle()
	if text := read[string](o.tab, "document.body.innerText"); strings.Contains(strings.ToLower(text), "not recorded") {
		o.t.Errorf("the page tells of a loss:\n%s", text)
	}
}
