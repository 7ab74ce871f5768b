package form

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// Aside is something that a person entered and that has no place in an answer, in words that they can copy.
type Aside struct{ Label, Text string }

// piece is one thing that a control holds: a text, a picked option or a file.
type piece struct {
	node   *Node
	text   string          // as the page shows it
	posted string          // as the page posts it
	value  *jsontree.Value // nil where it cannot be read, or is no value by itself
}

// isControl reports whether a person enters something in n itself, rather than below it.
func (n *Node) isControl() bool { return n.Kind == Input || n.Kind == File || n.picks() }

func (n *Node) picks() bool { return n.Kind == One || n.Kind == Many || n.Kind == Ranked }

// changed reports whether a control holds something other than what it was first drawn with.
func (n *Node) changed() bool {
	if n.asks != nil {
		return n.touched
	}
	return !n.ReadOnly && (n.problem != "" || !n.held.Equal(n.start))
}

// pieces returns what a control holds.
func (n *Node) pieces() []piece {
	switch {
	case n.Unmatched != "":
		return []piece{{node: n, text: n.Unmatched, posted: UnmatchedPrefix + n.Unmatched}}
	case n.picks():
		return n.pickedPieces()
	case n.Kind == File && n.postedFile != "":
		return []piece{{node: n, text: cmp.Or(n.Text, n.LostFile), posted: n.postedFile}}
	case n.Kind != Input || strings.TrimSpace(n.Text) == "":
		return nil
	}
	typed := piece{node: n, text: n.Text, posted: n.Text}
	if o := n.chosen(); o != nil {
		typed.text = o.Label
	}
	if n.problem == "" {
		typed.value = n.held
	}
	return []piece{typed}
}

func (n *Node) pickedPieces() (pieces []piece) {
	var day string
	ranks := map[string]int{}
	for i, o := range n.Options {
		day = cmp.Or(o.Heading, day)
		if !o.Chosen {
			continue
		}
		picked := piece{node: n, text: o.Label, posted: o.Value, value: n.optionValue(i)}
		if day != "" {
			picked.text = day + ", " + o.Label
		}
		pieces, ranks[o.Value] = append(pieces, picked), o.Rank
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(ranks[a.posted], ranks[b.posted]) })
	return pieces
}

// optionValue returns what the option at i stands for, or nil if that is no value by itself.
func (n *Node) optionValue(i int) *jsontree.Value {
	switch {
	case n.asks != nil:
		return n.asks.outcomes[i].value
	case n.Kind == Input:
		return jsontree.NewString(n.Options[i].Value)
	case n.field == nil:
		return nil
	}
	return findOption(n.field.options, n.Options[i].Value).Value
}

// holders returns the children of n that hold what was entered. A union's question is left out where its branch's control says it all.
func (n *Node) holders() []*Node {
	last := len(n.Children) - 1
	if n.choice && n.Children[last].role == asWhole {
		return n.Children[last:]
	}
	return n.Children
}

// asides words what the person entered at and below n, but for the pieces that have a place.
func (n *Node) asides(around []string, hasPlace func(piece) bool) (asides []Aside) {
	if n.Label != "" && n.ID != rootID && (len(around) == 0 || around[len(around)-1] != n.Label) || n.ID == rootID && n.isControl() {
		around = append(slices.Clip(around), n.Label)
	}
	for _, child := range n.holders() {
		asides = append(asides, child.asides(around, hasPlace)...)
	}
	var texts []string
	for _, p := range n.pieces() {
		if !hasPlace(p) && p.text != "" {
			texts = append(texts, p.text)
		}
	}
	if len(texts) > 0 && n.changed() {
		asides = append(asides, Aside{strings.Join(around, " › "), strings.Join(texts, "\n")})
	}
	return asides
}

// Unrecorded words what was entered on a page and is not in a recorded answer, which may be nil.
// It also reports whether the page has had something of that answer taken away.
func (f *Form) Unrecorded(env Env, post url.Values, recorded *jsontree.Value) (asides []Aside, omits bool) {
	places := map[string]int{}
	f.exclusive(func() {
		if recorded != nil {
			f.bind(&binder{Env: env, exact: true}, recorded).asides(nil, func(p piece) bool {
				places[p.identity()]++
				return true
			})
		}
		asides = f.bind(&binder{Env: env, post: post}, env.Prefill).asides(nil, func(p piece) bool {
			places[p.identity()]--
			return places[p.identity()] >= 0
		})
	})
	return asides, slices.ContainsFunc(slices.Collect(maps.Values(places)), func(left int) bool { return left > 0 })
}

// HoldsNewFile reports whether a file was chosen on a page, even one that has not arrived.
func (f *Form) HoldsNewFile(env Env, post url.Values) (holds bool) {
	f.exclusive(func() {
		for n := range f.bind(&binder{Env: env, post: post}, env.Prefill).all() {
			holds = holds || n.Kind == File && n.postedFile != "" && n.changed()
		}
	})
	return holds
}

var rowNumbers = regexp.MustCompile(`\b-\d+`)

// identity is the same for a piece on a page and in the answer that was made of it. There rows have
// been numbered anew, and a file that was sent twice has another id.
func (p piece) identity() string {
	content := p.text
	if p.value != nil {
		content = p.value.Canonical()
	}
	if p.node.upload != nil {
		content += " " + strconv.FormatInt(p.node.upload.Size, 10)
	}
	return rowNumbers.ReplaceAllString(p.node.ID, "") + " " + content
}

// textInputName matches the names of the inputs that may hold what a person typed, as opposed to tokens and the page's state.
var textInputName = regexp.MustCompile(`^` + rootID + `(_\w+|-\d+|--(b?\d+|key|value))*$`)

// PostedTexts returns what was typed on a page whose form is not known, and so without labels.
func PostedTexts(post url.Values) (asides []Aside) {
	for _, name := range slices.Sorted(maps.Keys(post)) {
		text := validUTF8(post.Get(name))
		if textInputName.MatchString(name) && strings.TrimSpace(text) != "" && !standsForFile(text) {
			asides = append(asides, Aside{Text: text})
		}
	}
	return asides
}

// Strays returns the PostedTexts that this form has no control for.
func (f *Form) Strays(env Env, post url.Values) []Aside {
	strays := maps.Clone(post)
	f.exclusive(func() {
		for n := range f.bind(&binder{Env: env, post: post}, env.Prefill).all() {
			if n.Kind == Input && (n.problem == "" || n.takesAnyText()) {
				delete(strays, n.Name)
			}
		}
	})
	return PostedTexts(strays)
}

// takesAnyText reports whether a browser shows in an Input whatever text it is given.
func (n *Node) takesAnyText() bool {
	return len(n.Options) == 0 && !slices.Contains([]string{"date", "time", "datetime-local", "number"}, n.Input().Type)
}
