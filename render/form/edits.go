package form

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// Change is a prefilled value that someone altered. To is nil where they cleared it.
type Change struct {
	Pointer  string
	From, To *jsontree.Value
}

// ChangesOf lists where an answer differs from what was prefilled. What it adds is no change.
func ChangesOf(prefill, answer *jsontree.Value) []Change { return changesAt("", prefill, answer) }

func changesAt(pointer string, from, to *jsontree.Value) (changes []Change) {
	switch {
	case from == nil:
	case from.Is(jsontree.Object) && (to.Is(jsontree.Object) || to == nil):
		for _, m := range from.Members() {
			changes = append(changes, changesAt(jsontree.Pointer(pointer, m.Key), m.Value, to.Get(m.Key))...)
		}
	case from.Is(jsontree.Array) && to.Is(jsontree.Array) && len(from.Items) == len(to.Items):
		for i, item := range from.Items {
			changes = append(changes, changesAt(pointer+"/"+strconv.Itoa(i), item, to.Items[i])...)
		}
	case !from.Equal(to):
		changes = []Change{{pointer, from, to}}
	}
	return changes
}

// ReadChanges reads a stored list of {"pointer","from","to"}.
func ReadChanges(stored string) (changes []Change) {
	for _, c := range jsontree.Stored(stored).List() {
		changes = append(changes, Change{c.Get("pointer").Str(), c.Get("from"), c.Get("to")})
	}
	return changes
}

// Edit is a Change as a person reads it. From or To is empty where there was or is nothing.
type Edit struct{ Label, From, To string }

// Edits words the changes that led to an answer.
func (f *Form) Edits(env Env, answer *jsontree.Value, changes []Change) []Edit {
	if env.Verbatim {
		return exactEdits(env.Prefill, answer)
	}
	if len(changes) == 0 {
		return nil
	}
	original := answer.Clone()
	for _, c := range changes {
		original = restore(original, c.Pointer, c.From)
	}
	env.Sections = nil // a section's title is no part of a field's name
	return wordChanges(env, changes, f.Review(env, original).Root, f.Review(env, answer).Root)
}

// exactEdits has what an answer adds too, and names each value by its keys.
func exactEdits(prefill, answer *jsontree.Value) (edits []Edit) {
	changes := ChangesOf(prefill, answer)
	for _, undone := range ChangesOf(answer, prefill) {
		if undone.To == nil {
			changes = append(changes, Change{Pointer: undone.Pointer, To: undone.From})
		}
	}
	for _, c := range changes {
		label := unescapeToken(strings.ReplaceAll(strings.TrimPrefix(c.Pointer, "/"), "/", " › "))
		edits = append(edits, Edit{Label: label, From: exactText(c.From), To: exactText(c.To)})
	}
	return edits
}

// exactText puts a text in quotes, so that the spaces at its ends show.
func exactText(v *jsontree.Value) string {
	switch {
	case v == nil:
		return ""
	case v.Is(jsontree.String):
		return `"` + v.Text + `"`
	}
	return string(v.JSON())
}

// wordChanges words each From as the review before shows it, and each To as the one after does.
func wordChanges(env Env, changes []Change, before, after *Node) []Edit {
	edits := make([]Edit, len(changes))
	for i, c := range changes {
		fromLabel, from := before.wordingOf(c.Pointer, c.From)
		toLabel, to := after.wordingOf(c.Pointer, c.To)
		edits[i] = Edit{Label: cmp.Or(fromLabel, toLabel, labelOfPointer(c.Pointer), env.Locale.T("form.answer")), From: from, To: to}
	}
	// A time that was given without an offset gets one, and reads as before.
	edits = slices.DeleteFunc(edits, func(e Edit) bool { return e.From == e.To && e.To != "" })
	return slices.Compact(edits) // one control may show several of the changes
}

// LockedEdits words the edits in a post that the lock on prefilled values undoes.
// To is what was entered, even if it is no valid answer, and From what stands in its place.
func (f *Form) LockedEdits(env Env, post url.Values) []Edit {
	env.Sections = nil // a section's title is no part of a field's name
	unlocked := env
	unlocked.LockPrefill = false
	entered, kept := f.valueOf(unlocked, post), f.valueOf(env, post)
	lost := lostAt("", f.valueOf(unlocked, nil), entered, kept)
	if len(lost) == 0 {
		return nil
	}
	return wordChanges(env, lost, f.Review(env, kept).Root, f.Review(unlocked, entered).Root)
}

// valueOf returns what a page holds, valid or not. Without a post, that is what it starts with.
func (f *Form) valueOf(env Env, post url.Values) (value *jsontree.Value) {
	f.exclusive(func() { value = f.bind(&binder{Env: env, post: post}, env.Prefill).value })
	return value
}

// lostAt lists where typed differs both from what its page started with and from what is kept.
func lostAt(pointer string, start, typed, kept *jsontree.Value) (lost []Change) {
	switch {
	case typed.Equal(start), typed.Equal(kept):
	case cmp.Or(typed, start).Is(jsontree.Object):
		for _, m := range Overlay(start, typed).Members() {
			lost = append(lost, lostAt(jsontree.Pointer(pointer, m.Key), start.Get(m.Key), typed.Get(m.Key), kept.Get(m.Key))...)
		}
	case len(typed.List()) > 0 && len(typed.List()) == len(kept.List()) && len(typed.List()) == len(start.List()):
		for i, item := range typed.Items {
			lost = append(lost, lostAt(pointer+"/"+strconv.Itoa(i), start.At(i), item, kept.At(i))...)
		}
	default:
		lost = []Change{{pointer, kept, typed}}
	}
	return lost
}

// restore returns a value with another put at a pointer into it. Putting nil takes a member away.
func restore(into *jsontree.Value, pointer string, value *jsontree.Value) *jsontree.Value {
	if pointer == "" {
		return value
	}
	token, rest := firstToken(pointer)
	if i, err := strconv.Atoi(token); err == nil && into.At(i) != nil {
		into.Items[i] = restore(into.Items[i], rest, value)
		return into
	}
	if !into.Is(jsontree.Object) {
		into = &jsontree.Value{Kind: jsontree.Object}
	}
	if restored := restore(into.Get(token), rest, value); restored != nil {
		into.Set(token, restored)
	} else {
		into.Delete(token)
	}
	return into
}

func unescapeToken(token string) string {
	return strings.NewReplacer("~1", "/", "~0", "~").Replace(token)
}

func labelOfPointer(pointer string) string {
	return labelFor(unescapeToken(pointer[strings.LastIndexByte(pointer, '/')+1:]))
}

// wordingOf returns what a reviewed form calls the place of a value, and how it shows the value.
func (n *Node) wordingOf(pointer string, value *jsontree.Value) (label, text string) {
	path := n.pathTo(pointer)
	if path == nil { // a review leaves out what is blank
		if value == nil || isBlank(value) {
			return "", ""
		}
		return "", cmp.Or(value.Str(), string(value.JSON()))
	}
	var labels []string
	for _, step := range path {
		if step.Widget != Bare && step.Label != "" {
			labels = append(labels, step.Label)
		}
	}
	return strings.Join(labels, " › "), path[len(path)-1].plainText()
}

// pathTo returns the nodes from n down to the one that shows the value at a pointer, or nil.
func (n *Node) pathTo(pointer string) []*Node {
	for _, child := range n.Children {
		if path := child.pathTo(pointer); path != nil {
			return slices.Insert(path, 0, n)
		}
	}
	showsSeveral := len(n.Children) == 0 && n.Text != "" && jsontree.Within(pointer, n.pointer) // such as a choice of many
	if n.pointer == pointer || showsSeveral {
		return []*Node{n}
	}
	return nil
}

// plainText returns a reviewed node on one line.
func (n *Node) plainText() string {
	if len(n.Children) == 0 {
		return strings.ReplaceAll(n.Text, "\n", ", ")
	}
	var parts []string
	for _, child := range n.Children {
		text := child.plainText()
		switch {
		case child.role == asItem || child.Label == "" || len(child.Children) > 0 && child.role != asMember:
			parts = append(parts, text)
		case len(child.Children) > 0:
			parts = append(parts, child.Label+" ("+text+")")
		default:
			parts = append(parts, child.Label+": "+text)
		}
	}
	if n.Kind == List {
		return strings.Join(parts, "; ")
	}
	return strings.Join(parts, ", ")
}
