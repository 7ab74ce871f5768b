package gate

import (
	"sayso/app/config"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

// Tool is what is known of one besides its name. Only a gate's own upstream can give it Annotations.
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
}

// Doubt is why a rule's condition failed.
type Doubt struct {
	Rule int
	Why  error
}

// Judge holds a call to the rules: the first that matches settles it.
//
// The agent can make a condition fail, by a missing or mistyped value, so that must gain it nothing. No rule allows
// the call from then on, a later one can still deny it, and if the rule that failed names approvers, they are asked.
func (g *Gate) Judge(keyName string, tool Tool, arguments *jsontree.Value) Ruling {
	ruling := Ruling{Effect: config.Ask, Asking: g.Asking}
	var known *facts
	for i, r := range g.rules {
		if !r.tools.MatchString(tool.Name) {
			continue
		}
		if r.when != nil && known == nil {
			known = newFacts(keyName, tool, arguments)
		}
		holds, err := r.when.holds(known)
		if err != nil {
			ruling.Doubts = append(ruling.Doubts, Doubt{i + 1, err})
		}
		if r.Then == config.Ask && (holds || err != nil) && ruling.Rule == 0 {
			ruling.Rule, ruling.Asking = i+1, r.Asking
		}
		if !holds {
			continue
		}
		if r.Then == config.Deny || r.Then == config.Allow && ruling.Doubts == nil {
			return Ruling{Effect: r.Then, Rule: i + 1, Doubts: ruling.Doubts}
		}
		break
	}
	return ruling
}

// Outlook returns Allow or Deny if all calls of a tool get that, whatever their arguments, and otherwise Ask.
func (g *Gate) Outlook(keyName string, tool Tool) config.Effect {
	known := newFacts(keyName, tool, jsontree.NewObject())
	sure := true
	for _, r := range g.rules {
		if !r.tools.MatchString(tool.Name) {
			continue
		}
		if r.when != nil && r.when.readsArguments {
			if r.Then != config.Deny {
				return config.Ask
			}
			sure = false
			continue
		}
		holds, err := r.when.holds(known)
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
