package form

import (
	"net/url"
	"strings"
	"time"

	"sayso/render/jsontree"
	"sayso/render/locale"
)

// Env is what a form needs to know about the person and the request.
type Env struct {
	Locale   *locale.Locale
	Zone     *time.Location
	Now      time.Time
	Prefill  *jsontree.Value
	Sections []SectionSpec
	// DrawnZone is the zone of the page that was posted, if the person has now picked another.
	DrawnZone *time.Location
	Uploads   map[string]Attachment // those that the post refers to, by id
	Refused   map[string]string     // why an upload was not taken, by its node's name
}

// ActionName is the input under which a Button posts its action.
const ActionName = "do"

const rootID = "f"

// binder makes the tree of nodes for one page or one answer.
type binder struct {
	Env
	form *Form
	post url.Values
	// An exact binder takes the start values as the answer: it adds no
	// defaults, and reads nothing back from how they are shown.
	exact        bool
	verb, target string // of the button that was pressed
	focus        string // the id of what that button brought up
	nodes        int
	zoned        bool // some node depends on the time zone
}

// place is where a node goes, and what it starts from.
type place struct {
	set
	id      string
	label   string
	purpose purpose
	depth   int

	start     *jsontree.Value
	prefilled bool // start is the prefill's, not a default
	fresh     bool // never drawn, so it holds start rather than what was posted

	required bool
	firm     bool // required, and so is all around it
	readOnly bool
	row      bool // it exists because the person added it
	tag      bool // the chosen branch gives its value
}

// below returns the place of a child, with what it inherits.
func (p place) below(s set, suffix string, start *jsontree.Value) place {
	return place{
		set: s, id: p.id + suffix, depth: p.depth + 1,
		start: start, prefilled: p.prefilled && start != nil, fresh: p.fresh, readOnly: p.readOnly,
	}
}

func (p place) require(required bool, parent place) place {
	p.required, p.firm = required, required && parent.firm
	return p
}

func (f *Form) bind(b *binder, start *jsontree.Value) *Node {
	b.form = f
	b.verb, b.target, _ = strings.Cut(b.post.Get(ActionName), ":")
	root := b.bind(place{
		set: setOf(f.graph.root), id: rootID,
		start: start, prefilled: start != nil, fresh: b.post == nil, required: true, firm: true,
	})
	if root.Kind == Group && root.Widget != Location {
		root.Widget, root.Optional = Bare, false
	} else if root.Label == "" {
		root.Label = b.Locale.T("form.answer")
	}
	return root
}

func (b *binder) bind(p place) *Node {
	fl := b.form.field(p.set)
	if b.nodes++; b.nodes > maxNodes || p.depth > jsontree.MaxDepth {
		b.form.graph.budget.steps = 0
		return &Node{ID: p.id, field: fl}
	}
	// A default does not open a recursive field, or it would do so for ever.
	folds := fl.recursive && !p.row && p.depth > 0 && (fl.kind == Group || fl.asks()) && (!p.required || fl.blank != nil)
	if p.start == nil && !b.exact && !folds && fl.widget != Checkbox && fl.fallback != nil && accepts(fl.schemas, fl.fallback) {
		p.start = fl.fallback
	}
	p.firm = p.firm && fl.blank == nil
	if fl.readOnly && p.start != nil {
		p.readOnly, p.fresh = true, true
	}

	var n *Node
	switch {
	case fl.readOnly && p.start == nil && !p.required, p.readOnly && p.start == nil && !p.required:
		n = &Node{field: fl}
	case folds:
		n = b.folded(p, fl)
	case len(fl.forks) > 0:
		n = b.forked(p, fl)
	default:
		n = b.plain(p, fl)
	}
	b.describe(n, p, fl)
	b.settle(n, p, fl)
	return n
}

// plain binds a field as it stands, whatever forks it may have.
func (b *binder) plain(p place, fl *field) *Node {
	if p.readOnly && p.start == nil { // required, with no value to keep
		p.readOnly, p.fresh = false, b.post == nil
	}
	n := &Node{Kind: fl.kind, Widget: fl.widget, ID: p.id, Name: p.id, field: fl, ReadOnly: p.readOnly}
	switch {
	case fl.kind == Fixed || p.tag && len(fl.options) == 1:
		b.fixed(n, p)
	case fl.kind == Input:
		b.input(n, p)
	case fl.kind == One:
		b.one(n, p)
	case fl.kind == Many && !hasRepeats(p.start):
		b.many(n, p)
	case fl.kind == Ranked:
		b.ranked(n, p)
	case fl.kind == File:
		b.file(n, p)
	case fl.kind == Group:
		b.group(n, p, nil)
	case fl.kind == List, fl.kind == Many:
		b.list(n, p)
	}
	return n
}

// folded binds a field that contains itself. It opens one level when the person asks.
func (b *binder) folded(p place, fl *field) *Node {
	state := p.id + "--open"
	open := p.start != nil && !isNull(p.start)
	if !p.fresh {
		open = b.post.Get(state) != ""
	}
	if b.target == p.id && (b.verb == "open" || b.verb == "close") && !p.readOnly {
		open, p.fresh = b.verb == "open", true
		b.focus = p.id
	}
	label := labelOf(p, fl)
	if !open {
		n := &Node{Kind: Group, ID: p.id, field: fl}
		if p.depth < jsontree.MaxDepth-2 && !p.readOnly {
			n.Add = &Button{"open:" + p.id, b.Locale.T("form.add"), label}
		}
		return n
	}
	p.row = true
	n := b.forked(p, fl)
	if !p.readOnly {
		n.Hidden = append(n.Hidden, Hidden{state, "1"})
		n.Row = []Button{{"close:" + p.id, b.Locale.T("form.remove"), label}}
	}
	return n
}

func labelOf(p place, fl *field) string {
	if fl.title == "" || p.label != "" && (fl.titlesType || p.row) {
		return p.label
	}
	return fl.title
}

// describe gives a node the words of its field as it was before any fork.
func (b *binder) describe(n *Node, p place, fl *field) {
	n.ID, n.Label, n.Hint = p.id, labelOf(p, fl), fl.description
	n.start, n.needed = p.start, p.required
	emptyWillDo := fl.blank != nil || (n.Kind == Many || n.Kind == List || n.Kind == Ranked) && fl.minItems <= 0
	n.Optional = !p.row && !n.ReadOnly && n.Kind != Fixed && (!p.required || emptyWillDo)
	if n.Widget == Bare && len(n.Children) > 0 {
		lead := n.Children[0]
		lead.Label, lead.Hint, lead.Optional = n.Label, n.Hint, n.Optional
		if lead.Label == "" {
			lead.Label = b.Locale.T("form.choose")
		}
	}
	if p.firm && !n.Optional && !n.ReadOnly && (n.Kind == Input || n.Kind == One) {
		n.Missing = b.missing(n)
	}
}

// settle decides what a node that the person left alone stands for.
func (b *binder) settle(n *Node, p place, fl *field) {
	if b.exact || p.readOnly && p.start != nil {
		n.value, n.touched, n.problem = p.start, p.prefilled, ""
		return
	}
	if n.touched {
		return
	}
	container := n.Kind == Group || n.Kind == List || n.Kind == Many || n.Kind == Ranked
	empty := len(n.value.Members())+len(n.value.List()) == 0
	switch {
	case p.prefilled && isBlank(p.start) && (empty || !container) && keepsBlank(p, fl):
		if n.value == nil || container {
			n.value, n.touched = p.start, true
		}
	case n.value != nil && !container: // a default that was shown
	case n.value != nil && !empty && (p.row || p.start != nil && !p.prefilled && !isNull(p.start) || n.Kind != Group):
	case n.Kind == Group && n.value != nil && (p.required && fl.blank == nil || p.row && !n.takesInput()):
	case n.Kind == Group && b.kept(n, p):
		n.touched = true
	case p.required && fl.blank != nil:
		n.value = fl.blank
	case p.required && container && n.Kind != Group:
		n.value = &jsontree.Value{Kind: jsontree.Array}
	default:
		n.value = nil
	}
}

func isBlank(v *jsontree.Value) bool {
	return v.Kind != jsontree.Bool && strings.TrimSpace(v.Text) == "" && len(v.List())+len(v.Members()) == 0
}

// keepsBlank reports whether an empty prefill, left alone, is an answer.
func keepsBlank(p place, fl *field) bool {
	return (!p.required || !p.start.Is(jsontree.String)) && accepts(fl.schemas, p.start)
}

// kept offers a box to tick on an optional group whose defaults are a whole
// answer. Left alone the group is absent, so there would be no other way to send them.
func (b *binder) kept(n *Node, p place) bool {
	if n.value == nil || len(n.value.Members()) == 0 || !accepts(n.field.schemas, n.value) {
		return false
	}
	name := p.id + "--keep"
	ticked := !p.fresh && b.post.Get(name) != ""
	n.Children = append(n.Children, &Node{
		Kind: One, Widget: Checkbox, ID: name, Name: name, Label: b.Locale.T("form.keep"),
		Options: []Option{{Value: "1", Chosen: ticked}},
	})
	return ticked
}

func hasRepeats(list *jsontree.Value) bool {
	seen := map[string]bool{}
	return !every(list.List(), func(v *jsontree.Value) bool {
		key := v.Canonical()
		fresh := !seen[key]
		seen[key] = true
		return fresh
	})
}
