package form_test

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// roundTrip checks that answer comes back from a page prefilled with it and
// passes as JSON, and returns what an empty page gives when filled in alike.
func roundTrip(t testing.TB, f *form.Form, answer *jsontree.Value, settings ...setting) (typed *jsontree.Value) {
	t.Helper()
	empty := newEnv(t, settings...)
	env := empty
	env.Prefill = answer
	if faults, _ := f.CheckPrefill(env); len(faults) > 0 {
		t.Fatalf("the prefill is refused: %q", faultTexts(faults))
	}
	if _, faults := f.Check(env, parse(t, string(answer.JSON()))); len(faults) > 0 {
		t.Fatalf("as JSON it is refused: %q", faultTexts(faults))
	}
	model := openForm(t, f, env)
	if got := model.answer(); !got.Equal(answer) {
		t.Fatalf("sent as drawn:\n got %s\nwant %s\n%s", got.JSON(), answer.JSON(), model.sheet.Outline())
	}
	v := openForm(t, f, empty)
	v.copyFrom(model)
	return v.answer()
}

// copyFrom fills the page in until it looks like model, with visible controls and buttons alone.
func (v *visit) copyFrom(model *visit) {
	v.t.Helper()
	wanted, twins := model.Entered(), map[string]*form.Node{}
	for _, n := range nodes(model.sheet.Root) {
		twins[n.ID] = n
		if keep := n.ID + "--keep"; !wanted.Has(keep) && holdsInput(n) {
			wanted.Set(keep, "1")
		}
	}
	for range 500 {
		before := v.Submit().Encode()
		v.Enter(wanted)
		var post url.Values
		if action := nextButton(v.sheet.Root, twins); action != "" {
			post = v.PressValue(action)
		} else {
			post = v.Submit()
			if post.Encode() == before {
				return
			}
		}
		v.show(v.form.Draw(v.env, post))
	}
	v.t.Fatalf("the page does not come to look like:\n%s\nIt is:\n%s", model.sheet.Outline(), v.sheet.Outline())
}

func holdsInput(n *form.Node) bool {
	return slices.ContainsFunc(nodes(n), func(n *form.Node) bool {
		return n.Text != "" || slices.ContainsFunc(n.Options, func(o form.Option) bool { return o.Chosen })
	})
}

// nextButton returns the action that adds what the model has, or removes a row that it lacks.
func nextButton(root *form.Node, twins map[string]*form.Node) string {
	for _, n := range nodes(root) {
		twin := twins[n.ID]
		switch {
		case twin == nil && offers(n, "remove"):
			return "remove:" + n.ID
		case twin == nil:
		case offers(n, "open") && offers(twin, "close"):
			return "open:" + n.ID
		case offers(n, "repeat") && twin.Kind == form.List:
			return "repeat:" + n.ID
		case offers(n, "add") && rows(twin) > rows(n):
			return "add:" + n.ID
		}
	}
	return ""
}

func offers(n *form.Node, verb string) bool {
	does := func(b form.Button) bool { return b.Action == verb+":"+n.ID }
	return n.Add != nil && does(*n.Add) || slices.ContainsFunc(n.Row, does)
}

func rows(n *form.Node) (count int) {
	for _, c := range n.Children {
		if _, err := strconv.ParseUint(strings.TrimPrefix(c.ID, n.ID+"-"), 10, 32); err == nil {
			count++
		}
	}
	return count
}
