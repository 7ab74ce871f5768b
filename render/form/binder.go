package form

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"sayso/render/jsontree"
	"sayso/render/locale"
)

// Env is what a form needs to know about the person and the request.
type Env struct {
	Locale  *locale.Locale
	Zone    *time.Location
	Now     time.Time
	Prefill *jsontree.Value
	// LockPrefill makes every prefilled value readOnly. An object's other members stay open.
	LockPrefill bool
	// Verbatim takes free text as it is typed, with the spaces and line breaks around it, since a program gets it.
	Verbatim bool
	// Correction is nil unless Prefill is an earlier answer.
	Correction *Correction
	// ResetUnposted draws as they were given the prefilled values that the post has no input for, as when their controls were locked.
	ResetUnposted bool
	Sections      []SectionSpec
	// DrawnZone is the zone of the page that was posted, if the person has now picked another.
	DrawnZone *time.Location
	Uploads   map[string]UploadedFile // those that the post refers to, by id

	added map[*jsontree.Value]bool // what in Prefill is an answer's own, and so is never locked
}

// ActionName is the input under which a Button posts its action.
const ActionName = "do"

const rootID = "f"

// binder makes the tree of nodes for one page or one answer.
type binder struct {
	Env
	form  *Form
	post  url.Values
	names []string // of the post's inputs, sorted when first needed
	// An exact binder takes the start values as the answer: it adds no
	// defaults, and reads nothing back from how they are shown.
	exact        bool
	sending      bool            // the post is meant as the answer
	verb, target string          // of the button that was pressed
	focus        string          // the id of what that button brought up
	nodes, bytes int             // on the page so far
	pointerBytes int             // of those nodes
	zoned        bool            // some node depends on the time zone
	typed        jsontree.Budget // of the boxes that take JSON
}

// position is where a node goes, and what it starts from.
type position struct {
	set
	id      string
	label   string
	purpose purpose
	depth   int
	// keyBytes is the length of all the keys that lead here, which its pointer will repeat.
	keyBytes int

	start     *jsontree.Value
	prefilled bool // start is the prefill's, not a default
	fresh     bool // never drawn, so it holds start rather than what was posted

	required bool
	firm     bool // required, and so is all around it
	readOnly bool
	row      bool // it exists because the person added it
	newRow   bool // a list's row that no prefill or default gave, and so no item until it is touched
	tag      bool // the chosen branch gives its value
	inTree   bool // its object is a prefilled one that contains itself, to whose every level defaults would add
	answered bool // its object is from an earlier answer, which defaults would change
	lock     *lock
}

// below returns the place of a child, with what it inherits.
func (p position) below(s set, suffix string, start *jsontree.Value) position {
	return position{
		set: s, id: p.id + suffix, depth: p.depth + 1, keyBytes: p.keyBytes,
		start: start, prefilled: p.prefilled && start != nil, fresh: p.fresh, readOnly: p.readOnly,
	}
}

func (p position) require(required bool, parent position) position {
	p.required, p.firm = required, required && parent.firm
	return p
}

func (f *Form) bind(b *binder, start *jsontree.Value) *Node {
	b.form = f
	b.verb, b.target, _ = strings.Cut(b.post.Get(ActionName), ":")
	root := b.bind(position{
		set: f.root, id: rootID,
		start: start, prefilled: start != nil, fresh: b.post == nil, required: true, firm: true, lock: b.rootLock(),
	})
	if root.Kind == Group && root.Widget != Location {
		root.Widget, root.Optional = Bare, false
	} else if root.Label == "" {
		root.Label = b.Locale.T("form.answer")
	}
	return root
}

func (b *binder) bind(p position) *Node {
	fl := b.form.field(p.set)
	b.nodes++
	b.pointerBytes += p.keyBytes
	if b.nodes > maxNodes || b.bytes > maxPage || b.pointerBytes > maxPointerBytes || p.depth > jsontree.MaxDepth {
		b.form.graph.Budget.Exhaust()
		return &Node{ID: p.id, base: fl, field: fl, needed: p.required}
	}
	p.start = b.startOf(p, fl)
	p.firm = p.firm && fl.blank == nil
	lock, state := p.lock, p.stateAt(fl)
	p = b.underLock(p, state)
	given := p.prefilled && !b.exact && !p.start.Is(jsontree.Object) && !b.added[p.start]
	if fl.readOnly && p.start != nil || b.LockPrefill && given {
		p.readOnly, p.fresh = true, true
	}
	if given && b.ResetUnposted && !b.posted(p.id) {
		p.fresh = true
	}

	var n *Node
	switch {
	case p.start == nil && (p.readOnly || fl.readOnly && !p.required): // nothing to show, and not the person's to give
		n = &Node{field: fl}
	case p.collapses(fl):
		n = b.collapsible(p, fl)
	default:
		n = b.forked(p, fl)
	}
	n.lock, n.lockState = lock, state
	b.describe(n, p, fl)
	b.decideValue(n, p, fl)
	b.countBytes(n)
	return n
}

// posted reports whether the post has an input of a node, or of one below it.
func (b *binder) posted(id string) bool {
	if b.names == nil {
		b.names = slices.Sorted(maps.Keys(b.post))
	}
	begins := func(prefix string) bool {
		i, _ := slices.BinarySearch(b.names, prefix)
		return i < len(b.names) && strings.HasPrefix(b.names[i], prefix)
	}
	return b.post.Has(id) || begins(id+"_") || begins(id+"-")
}

// countBytes counts roughly what a node adds to the page.
func (b *binder) countBytes(n *Node) {
	const markup = 50
	b.bytes += len(n.Label) + len(n.Hint) + len(n.Note) + len(n.Text) + len(n.Input().Placeholder)
	for _, o := range n.Options {
		b.bytes += markup + len(o.Label) + len(o.Hint)
	}
}

// startOf returns what a field holds when it is first drawn.
func (b *binder) startOf(p position, fl *field) *jsontree.Value {
	switch {
	case b.exact || p.prefilled:
		return p.start
	case fl.widget == Checkbox && !p.readOnly: // consent is the person's to give
		return nil
	case p.start != nil || p.readOnly || (p.inTree || p.answered) && !p.required:
		return p.start
	case p.newRow && !fl.readOnly && (fl.kind != Group || fl.asks()): // left as shown it would be no item, so it could never be sent
		return nil
	case p.collapses(fl): // a default would open it, and then the next level, for ever
		return nil
	}
	return fl.fallback
}

// plain binds a field as it stands, whatever forks it may have.
func (b *binder) plain(p position, fl *field) *Node {
	n := &Node{Kind: fl.kind, Widget: fl.widget, ID: p.id, Name: p.id, field: fl, ReadOnly: p.readOnly}
	switch {
	case fl.kind == Fixed || p.tag && len(fl.options) == 1:
		b.fixed(n, p)
	case fl.kind == Input:
		b.input(n, p)
	case fl.kind == One:
		b.one(n, p)
	case fl.kind == Many:
		b.manyOrList(n, p)
	case fl.kind == Ranked:
		b.ranked(n, p)
	case fl.kind == File:
		b.file(n, p)
	case fl.kind == Group:
		b.group(n, p, nil)
	case fl.kind == List:
		b.list(n, p)
	}
	return n
}

func labelOf(p position, fl *field) string {
	if fl.title == "" || p.label != "" && (fl.titlesType || p.row) {
		return p.label
	}
	return fl.title
}

// describe gives a node the words of its field as it was before any fork.
func (b *binder) describe(n *Node, p position, fl *field) {
	n.ID, n.Label, n.Hint = p.id, labelOf(p, fl), fl.description
	n.base, n.start, n.needed = fl, p.start, p.required
	emptyWillDo := fl.blank != nil || n.collects() && fl.minItems <= 0
	n.Optional = !p.row && !n.ReadOnly && n.Kind != Fixed && (!p.required || emptyWillDo)
	if n.Widget == Bare {
		lead := n.Children[0]
		lead.Label, lead.Hint, lead.Optional = cmp.Or(n.Label, lead.Label), n.Hint, n.Optional
	}
	if p.firm && !n.Optional && !n.ReadOnly && (n.Kind == Input || n.Kind == One) {
		n.Missing = b.missing(n)
	}
}
