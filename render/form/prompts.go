package form

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// Prompt is one thing that a form says or asks, for someone who is to read the form and not to fill it in. It is stored as JSON.
type Prompt struct {
	// Depth is how many groups and lists it stands in.
	Depth   int     `json:"depth,omitzero"`
	Label   string  `json:"label,omitzero"`
	Hint    string  `json:"hint,omitzero"`
	Control Control `json:"control,omitzero"`
	// Shown is what the control holds at first, or else its placeholder.
	Shown    string `json:"shown,omitzero"`
	Currency string `json:"currency,omitzero"`
	Optional bool   `json:"optional,omitzero"`
	// Later says that it is not on the first page, but comes up after certain answers.
	Later       bool           `json:"later,omitzero"`
	Options     []PromptOption `json:"options,omitempty"`
	MoreOptions int            `json:"moreOptions,omitzero"`
}

// PromptOption is one of a Prompt's. A time slot has At in place of a Label, so that it can be shown in any zone.
type PromptOption struct {
	Label string    `json:"label,omitzero"`
	Hint  string    `json:"hint,omitzero"`
	At    time.Time `json:"at,omitzero"`
}

// Control is what kind of answer a Prompt takes. It is empty for a group or a note.
type Control string

// The controls.
const (
	SectionControl Control = "section"
	TextControl    Control = "text"
	NumberControl  Control = "number"
	DateControl    Control = "date"
	TimeControl    Control = "time"
	MomentControl  Control = "moment"
	OneControl     Control = "one"
	ManyControl    Control = "many"
	RankControl    Control = "rank"
	FileControl    Control = "file"
	ListControl    Control = "list"
)

const (
	promptedOptions = 50
	promptedText    = 2000 // characters
)

// Prompts lists what the form says in all its branches, in the page's order. It stops at about so many bytes, and reports whether that left any out.
func (f *Form) Prompts(env Env, maxBytes int) (prompts []Prompt, cut bool) {
	root := f.Questions(env)
	f.exclusive(func() {
		p := &prompter{binder: &binder{Env: env}, drawn: map[string]*Node{}, left: maxBytes}
		page := f.bind(p.binder, env.Prefill)
		page.setPointers("")
		for n := range page.all() {
			if n.Kind != Absent && p.drawn[n.pointer] == nil {
				p.drawn[n.pointer] = n
			}
		}
		p.question(root, "", 0, false)
		prompts, cut = p.prompts, p.left < 0
	})
	return prompts, cut
}

// prompter walks a form's questions beside its first page.
type prompter struct {
	*binder
	drawn   map[string]*Node // by pointer
	prompts []Prompt
	left    int // bytes
}

// question adds the prompts of a question and of all below it. What is in a row is not Later for want of a first row.
func (p *prompter) question(q *Question, pointer string, depth int, inRow bool) {
	before := len(p.prompts)
	p.wordings(q, pointer, depth, inRow)
	if len(p.prompts) > before && pointer != "" {
		depth++
	}
	for _, m := range q.Members {
		if pointer == "" {
			p.sectionAt(m.Key)
		}
		p.question(m, jsontree.Pointer(pointer, m.Key), depth, inRow)
	}
	for i, place := range q.Places {
		p.question(place, pointer+"/"+strconv.Itoa(i), depth, inRow)
	}
	if q.Item != nil {
		first := pointer + "/" + strconv.Itoa(len(q.Places))
		p.question(q.Item, first, depth, inRow || p.drawn[first] == nil)
	}
}

func (p *prompter) sectionAt(key string) {
	for _, section := range p.Sections {
		if len(section.Fields) > 0 && section.Fields[0] == key {
			p.add(Prompt{Label: section.Title, Hint: section.Description, Control: SectionControl})
		}
	}
}

// wordings adds a prompt for each way in which the branches word a question, since one could hide behind another.
func (p *prompter) wordings(q *Question, pointer string, depth int, inRow bool) {
	type wording struct{ label, hint string }
	seen := map[wording]bool{}
	for _, fl := range q.fields {
		words := wording{q.Label, fl.description}
		if fl.title != "" && !fl.titlesType {
			words.label = fl.title
		}
		if seen[words] || fl.kind == Absent && fl.forks == nil || p.left < 0 {
			continue
		}
		prompt := Prompt{Depth: depth, Label: words.label, Hint: words.hint, Control: fl.control(), Shown: fl.placeholder, Currency: fl.currency, Later: true}
		if len(seen) == 0 {
			prompt.Later = !inRow
			p.asDrawn(&prompt, p.drawn[pointer])
			prompt.offer(q)
		}
		seen[words] = true
		if len(seen) > 1 && prompt.Control == "" && q.listsBranch(words.label, words.hint) {
			continue
		}
		if prompt.Label+prompt.Hint != "" || prompt.Control != "" || prompt.Options != nil {
			p.add(prompt)
		}
	}
}

// listsBranch reports whether some words are among the options that the question's first prompt has.
func (q *Question) listsBranch(label, hint string) bool {
	listed := q.branches[:min(len(q.branches), promptedOptions)]
	return slices.ContainsFunc(listed, func(branch Choice) bool { return branch.Label == label && branch.hint == hint })
}

// asDrawn completes a prompt from its node on the first page, if it has one.
func (p *prompter) asDrawn(prompt *Prompt, n *Node) {
	if n == nil {
		return
	}
	prompt.Later, prompt.Optional = false, n.Optional
	n.value = cmp.Or(n.value, n.held) // a default shows even where it would not be sent
	if n.Kind != Group && n.Kind != List && (n.Kind != Input || n.value != nil) {
		prompt.Shown = cmp.Or(p.answerText(n), prompt.Shown)
	}
}

func (prompt *Prompt) offer(q *Question) {
	if (prompt.Control == ManyControl || prompt.Control == RankControl) && q.Item != nil {
		q = q.Item
	}
	choices := slices.Clone(q.branches)
	for _, choice := range q.Choices {
		choices = append(choices, choice.wordings()...)
	}
	if len(choices) > 0 && prompt.Control != ManyControl && prompt.Control != RankControl && q.fields[0].kind != Input && q.fields[0].kind != Fixed {
		prompt.Control = OneControl
	}
	if len(choices) == 1 && choices[0].Label == prompt.Shown {
		return
	}
	listed := min(len(choices), promptedOptions)
	if q.Worldwide {
		listed = 0
	}
	prompt.MoreOptions = len(choices) - listed
	for _, choice := range choices[:listed] {
		option := PromptOption{Label: choice.Label, Hint: choice.hint}
		if at, isSlot := typed.Instant(choice.Value.Str()); isSlot {
			option = PromptOption{At: at.UTC(), Hint: cmp.Or(choice.title, choice.hint)}
		}
		prompt.Options = append(prompt.Options, option)
	}
}

func (p *prompter) add(prompt Prompt) {
	const overhead = 40
	texts := []*string{&prompt.Label, &prompt.Hint, &prompt.Shown}
	for i := range prompt.Options {
		texts = append(texts, &prompt.Options[i].Label, &prompt.Options[i].Hint)
	}
	for _, text := range texts {
		if characters := []rune(*text); len(characters) > promptedText {
			*text = string(characters[:promptedText]) + "…"
		}
		p.left -= overhead + len(*text)
	}
	if p.left >= 0 {
		p.prompts = append(p.prompts, prompt)
	}
}

func (fl *field) control() Control {
	if fl.kind != Input {
		return map[Kind]Control{One: OneControl, Many: ManyControl, Ranked: RankControl, File: FileControl, List: ListControl}[fl.kind]
	}
	return cmp.Or(map[syntax]Control{numberText: NumberControl, dateText: DateControl, timeText: TimeControl, dateTimeText: MomentControl}[fl.syntax], TextControl)
}
