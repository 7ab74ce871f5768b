package gate

import (
	"slices"
	"sync"

	"sayso/app/condition"
	"sayso/app/config"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

// Tool is a tool's name, and what else is known of it. Only a gate's own upstream can give it Annotations.
type Tool struct {
	Name, Description   string
	Schema, Annotations wire.JSON
}

// Ruling is what the rules make of a call.
type Ruling struct {
	Effect config.Effect
	// Rule is the number of the one that settled it, from 1, or 0 for none.
	Rule int
	// Asking is who is asked, if anyone is.
	config.Asking
	// Doubts are the conditions that could not be worked out.
	Doubts []Doubt
	// Unclear names the arguments at fault, where a call is denied only because it cannot be told who must approve it.
	Unclear []string
}

// IsUnclear reports whether no rule denies the call, but there is nobody to ask.
func (r Ruling) IsUnclear() bool { return r.Effect == config.Deny && r.Rule == 0 }

// Doubt is why a rule's condition failed.
type Doubt struct {
	Rule int
	Why  error
}

// Judge holds a call to the rules: the first that matches settles it.
//
// The agent can make a condition fail, by a missing or mistyped value, so that must not get its call past people. No rule
// allows the call from then on, and a later one can still deny it. Otherwise all are asked to whom it might have gone.
func (g *Gate) Judge(keyName string, tool Tool, arguments *jsontree.Value) Ruling {
	met, doubts := g.firstMatch(keyName, tool, arguments)
	if met.Then == config.Deny || met.Then == config.Allow && doubts == nil {
		return Ruling{Effect: met.Then, Rule: met.number, Doubts: doubts}
	}
	var asking []rule
	for _, doubt := range doubts {
		asking = append(asking, g.rules[doubt.Rule-1])
	}
	asking = append(asking, met)
	asking = slices.DeleteFunc(asking, func(r rule) bool { return r.Then != config.Ask })
	if len(asking) == 0 {
		asking = []rule{g.otherwise()}
	}
	all, possible := g.inTurn(asking)
	if !possible {
		return Ruling{Effect: config.Deny, Doubts: doubts, Unclear: asking[0].when.Arguments}
	}
	return Ruling{Effect: config.Ask, Rule: asking[0].number, Asking: all, Doubts: doubts}
}

// firstMatch passes over a rule whose condition fails.
func (g *Gate) firstMatch(keyName string, tool Tool, arguments *jsontree.Value) (met rule, doubts []Doubt) {
	known := sync.OnceValue(func() condition.Facts { return g.facts(keyName, tool, arguments) })
	for _, r := range g.rules {
		if !r.tools.MatchString(tool.Name) {
			continue
		}
		if r.when == nil {
			return r, doubts
		}
		holds, err := r.when.Holds(known())
		if holds {
			return r, doubts
		}
		if err != nil {
			doubts = append(doubts, Doubt{r.number, err})
		}
	}
	return g.otherwise(), doubts
}

func (g *Gate) facts(keyName string, tool Tool, arguments *jsontree.Value) condition.Facts {
	return condition.NewFacts(g.spellingOf(keyName), tool.Name, jsontree.Stored(string(tool.Annotations)), arguments)
}

// otherwise stands for the rule of a call that matches none.
func (g *Gate) otherwise() rule { return rule{Rule: config.Rule{Then: config.Ask, Asking: g.Asking}} }

// inTurn asks the approvers of each rule, in stages after those of the rule before. That fails if it would ask someone twice.
func (g *Gate) inTurn(rules []rule) (all config.Asking, possible bool) {
	var needed []config.Asking
	for _, r := range rules {
		if !slices.ContainsFunc(needed, func(earlier config.Asking) bool { return earlier.Covers(r.Asking) }) {
			needed = append(slices.DeleteFunc(needed, r.Covers), r.Asking)
		}
	}
	all = needed[0]
	for _, next := range needed[1:] {
		asked := all.Mailboxes(g.Groups)
		if slices.ContainsFunc(next.Mailboxes(g.Groups), func(mailbox string) bool { return slices.Contains(asked, mailbox) }) {
			return config.Asking{}, false
		}
		all = all.Before(next)
	}
	return all, true
}

// Outlook returns Allow or Deny if all calls of a tool get that, whatever their arguments, and otherwise Ask.
func (g *Gate) Outlook(keyName string, tool Tool) config.Effect {
	known := g.facts(keyName, tool, jsontree.NewObject())
	sure := true
	for _, r := range g.rules {
		if !r.tools.MatchString(tool.Name) {
			continue
		}
		if r.when != nil && r.when.ReadsArguments {
			if r.Then != config.Deny {
				return config.Ask
			}
			sure = false
			continue
		}
		holds, err := r.when.Holds(known)
		sure = sure && err == nil
		switch {
		case !holds:
		case r.Then == config.Allow && !sure:
			return config.Ask
		default:
			return r.Then
		}
	}
	return config.Ask
}
