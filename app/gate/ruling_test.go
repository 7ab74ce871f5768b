package gate

import (
	"fmt"
	"testing"

	"sayso/app/config"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

func gateWith(t *testing.T, rules ...config.Rule) *Gate {
	t.Helper()
	g, err := Compile(config.Gate{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func allow(when string) config.Rule { return config.Rule{When: when, Then: config.Allow} }
func deny(when string) config.Rule  { return config.Rule{When: when, Then: config.Deny} }
func asks(when string) config.Rule  { return config.Rule{When: when, Then: config.Ask} }

func TestAConditionThatFailsGainsTheAgentNothing(t *testing.T) {
	const holds, holdsNot, fails = "args.n == 1", "args.n == 2", "args.missing == 1"
	arguments, _ := ParseArguments(wire.JSON(`{"n":1}`))
	for _, c := range []struct {
		rules []config.Rule
		want  string
	}{
		{nil, "ask 0"},
		{[]config.Rule{allow(holdsNot), deny(holds), allow("")}, "deny 2"},
		{[]config.Rule{allow(holds), deny(fails)}, "allow 1"},
		{[]config.Rule{asks(holds), deny("")}, "ask 1"},
		{[]config.Rule{allow(fails)}, "ask 0"},
		{[]config.Rule{allow(fails), allow("")}, "ask 0"},
		{[]config.Rule{deny(fails), allow("")}, "ask 0"},
		{[]config.Rule{deny(fails), allow(""), deny("")}, "ask 0"},
		{[]config.Rule{allow(fails), deny("")}, "deny 2"},
		{[]config.Rule{asks(fails), deny(holds)}, "deny 2"},
		{[]config.Rule{allow(fails), asks(holdsNot), asks(fails), asks("")}, "ask 3"},
		{[]config.Rule{asks(fails), allow("")}, "ask 1"},
	} {
		ruling := gateWith(t, c.rules...).Judge("bot", Tool{Name: "refund"}, arguments)
		if got := fmt.Sprint(ruling.Effect, " ", ruling.Rule); got != c.want {
			t.Errorf("%v: %s, want %s", c.rules, got, c.want)
		}
	}
}

func TestAConditionKnowsAKeyAsTheGateSpellsIt(t *testing.T) {
	g := gateWith(t, deny(`key == "Other"`), allow(""))
	g.Keys = []string{"Other"}
	if ruling := g.Judge("other", Tool{Name: "refund"}, jsontree.NewObject()); ruling.Effect != config.Deny {
		t.Errorf("%s, want deny", ruling.Effect)
	}
}

func TestAToolWithoutAnnotationsHasAnEmptyObject(t *testing.T) {
	g := gateWith(t, deny(`len(tool.annotations) == 0`), allow(""))
	for annotations, want := range map[string]config.Effect{``: config.Deny, `null`: config.Deny, `false`: config.Deny, `{}`: config.Deny, `{"title":"a"}`: config.Allow} {
		ruling := g.Judge("bot", Tool{Name: "refund", Annotations: wire.JSON(annotations)}, jsontree.NewObject())
		if ruling.Effect != want {
			t.Errorf("%q: %s, want %s", annotations, ruling.Effect, want)
		}
	}
}

func TestAToolIsHiddenOnlyIfNoCallOfItCouldRun(t *testing.T) {
	const some, fails = "args.n == 1", "tool.annotations.readOnlyHint"
	for _, c := range []struct {
		rules []config.Rule
		want  config.Effect
	}{
		{nil, config.Ask},
		{[]config.Rule{deny(`key == "bot"`), allow("")}, config.Deny},
		{[]config.Rule{deny(`key == "other"`), allow("")}, config.Allow},
		{[]config.Rule{deny(some), allow("")}, config.Ask},
		{[]config.Rule{deny(some), deny("")}, config.Deny},
		{[]config.Rule{allow(some), deny("")}, config.Ask},
		{[]config.Rule{allow(fails), deny("")}, config.Deny},
		{[]config.Rule{deny(fails), allow("")}, config.Ask},
	} {
		if got := gateWith(t, c.rules...).Outlook("bot", Tool{Name: "refund"}); got != c.want {
			t.Errorf("%v: %s, want %s", c.rules, got, c.want)
		}
	}
}

func TestAGlobMatchesAWholeName(t *testing.T) {
	globs := compileGlobs([]string{"drop_*", "a.b?", "[x]"})
	for name, want := range map[string]bool{
		"drop_": true, "drop_a/b c": true, "a.bc": true, "[x]": true, "xdrop_a": false, "Drop_a": false, "axbc": false, "a.bcd": false, "x": false,
	} {
		if globs.MatchString(name) != want {
			t.Errorf("%q: want %t", name, want)
		}
	}
}
