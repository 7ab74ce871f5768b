package form

import (
	"maps"
	"net/url"
	"slices"

	"sayso/render/jsontree"
	"sayso/render/locale"
)

// Sheet is a form as one page shows it.
type Sheet struct {
	Root *Node
	// HiddenInputs carries what was typed in fields that are hidden for now.
	HiddenInputs []Hidden
	// Focus is the id of what the pressed button brought up.
	Focus string
	// Zoned says that the page shows or takes times in the person's zone, which ZoneName names.
	Zoned    bool
	ZoneName string
	// Revealed says that the answers so far brought up fields that the person has not seen.
	Revealed bool
	Faults   []Fault
	// Openings are what can be changed in a correction that locks the rest.
	Openings []Opening
}

// Answer is a valid answer.
type Answer struct {
	Data  *jsontree.Value
	Files []UploadedFile
}

// Draw returns the form with its prefill and defaults if post is nil.
// Otherwise it holds what was posted, after the pressed button had its effect.
// It shows the faults of the nodes whose ids are given, and of lost files, and no others.
func (f *Form) Draw(env Env, post url.Values, checked ...string) (sheet *Sheet) {
	f.exclusive(func() {
		b := &binder{Env: env, post: post}
		root := f.bind(b, env.Prefill)
		if len(checked) > 0 {
			b.check(root)
			for n := range root.all() {
				lostFile := n.Kind == File && n.problem != ""
				if n.Error != "" && !lostFile && !slices.Contains(checked, n.ID) {
					n.Error = ""
				}
			}
		}
		sheet = b.sheet(root)
	})
	return sheet
}

// Read returns the answer that a page posted. If there is none to be had, the sheet shows why.
func (f *Form) Read(env Env, post url.Values) (answer *Answer, sheet *Sheet) {
	if post.Has(ActionName) {
		post = maps.Clone(post)
		delete(post, ActionName)
	}
	if post == nil {
		post = url.Values{}
	}
	f.exclusive(func() {
		b := &binder{Env: env, post: post, sending: true}
		root := f.bind(b, env.Prefill)
		faults := b.check(root)
		if len(faults) == 0 {
			answer, faults = b.answer(root)
		}
		sheet = b.sheet(root)
		sheet.Faults = faults
		sheet.labelFaults()
		if sheet.Revealed {
			answer = nil
		}
	})
	return answer, sheet
}

// Blame adds a fault to a sheet that Read returned, beside the field nearest to a
// pointer into its answer. It reports whether the answer has anything there.
func (s *Sheet) Blame(pointer, message string) bool {
	var nearest *Node
	for n := range s.Root.all() {
		if n.value != nil && n.Kind != Absent && jsontree.Within(pointer, n.pointer) && (nearest == nil || len(n.pointer) >= len(nearest.pointer)) {
			nearest = n
		}
	}
	if nearest == nil || s.Root.value.Find(pointer) == nil {
		return false
	}
	nearest.Error, s.Faults = message, append(s.Faults, Fault{Pointer: pointer, Message: message, ID: nearest.ID})
	s.labelFaults()
	return true
}

// Review returns the form holding an answer that was given, to be read and not changed.
func (f *Form) Review(env Env, data *jsontree.Value) (sheet *Sheet) {
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		root := f.bind(b, data)
		root.setPointers("")
		b.review(root)
		sheet = b.sheet(root)
	})
	return sheet
}

// answer holds a valid value to the limits that no schema states.
func (b *binder) answer(root *Node) (*Answer, []Fault) {
	answer := &Answer{Data: root.value}
	blame := func(n *Node, message string) []Fault {
		n.Error = message
		return []Fault{{Pointer: n.pointer, Message: message, ID: n.ID}}
	}
	for n := range root.all() {
		if n.oversized {
			return nil, blame(n, n.Invalid)
		}
		if n.upload == nil || root.value.Find(n.pointer).Str() != n.upload.ID {
			continue
		}
		if slices.ContainsFunc(answer.Files, func(a UploadedFile) bool { return a.ID == n.upload.ID }) {
			return nil, blame(n, b.Locale.T("error.unique"))
		}
		if len(answer.Files) == MaxFiles {
			return nil, blame(n, b.Locale.T("error.file.many", "Number", MaxFiles))
		}
		n.upload.Pointer = n.pointer
		answer.Files = append(answer.Files, *n.upload)
	}
	if root.value.LongerThan(MaxAnswerBytes) {
		return nil, blame(root, b.Locale.T("error.large", "Limit", SizeText(MaxAnswerBytes)))
	}
	return answer, nil
}

func (b *binder) sheet(root *Node) *Sheet {
	s := &Sheet{Root: root, Focus: b.focus, Zoned: b.zoned, ZoneName: locale.ZoneName(b.Zone.String())}
	forked := false
	for n := range root.all() {
		s.Revealed = s.Revealed || n.fresh && n.takesInput()
		forked = forked || n.Reshapes
	}
	if forked && b.post != nil {
		s.HiddenInputs = b.hiddenInputs(root)
	}
	if root.lock != nil {
		root.setPointers("")
		s.Openings = openings(root)
		b.showLocks(root)
	}
	if len(b.Sections) > 0 && root.Kind == Group {
		root.Children = inSections(root.Children, b.Sections)
	}
	return s
}
