package ask

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/store"
)

// The limits on text, in characters.
const (
	maxTitle = 1000
	maxText  = 100_000
)

const mostWarnings = 20

// requestReview checks what an agent sent, for one key on one server.
type requestReview struct {
	review.Review
	core     *core.Core
	key      store.Key
	site     store.Site
	breaches []identity.Breach
	// locksPrefill says that prefilled values will not be the person's to mend.
	locksPrefill bool

	isApproval bool
	// updated is the approval that the input changes, or nil.
	updated *lifecycle.Approval
	groups  wire.Groups
	// Of the input's new people, by their ids: when they are asked, and the pointer to their entry.
	turns    lifecycle.Turns
	pointers map[string]string
	// incomplete says that a fault leaves open who is in which stage, so that counting them would only add false ones.
	incomplete bool
}

func (s *Service) newReview(decoding fault.List, key store.Key, site store.Site) *requestReview {
	return &requestReview{Review: review.Review{Faults: decoding}, core: s.core, key: key, site: site, turns: lifecycle.Turns{}, pointers: map[string]string{}}
}

// warnOfFew is Warn for what a long input could cause without end.
func (v *requestReview) warnOfFew(pointer, text string) {
	if len(v.Warnings) < mostWarnings {
		v.Warn(pointer, text)
	}
}

func (v *requestReview) title(text string) string {
	text = v.Line("/title", text, maxTitle)
	if text == "" {
		v.Faults.Add("/title", "Give a title: the question or subject that the person sees first.")
	}
	return v.harmless("/title", text)
}

func (v *requestReview) locale(pointer, tag string) string {
	if tag == "" {
		return ""
	}
	canonical, ok := locale.Canonical(tag)
	if !ok {
		v.Faults.Add(pointer, `Use a BCP 47 language tag, such as "de" or "pt-BR".`)
	}
	return canonical
}

// isGiven is false for a value that is absent or null.
func isGiven(value wire.JSON) bool { return len(value) > 0 && value.Kind() != 'n' }

// json parses an optional value. It returns nil for one that is absent, null or faulty.
func (v *requestReview) json(pointer string, raw wire.JSON) *jsontree.Value {
	if !isGiven(raw) {
		return nil
	}
	value, err := jsontree.Parse(raw)
	if err != nil {
		v.Faults.Add(pointer+err.Pointer, "%s", err.Detail)
	}
	return value
}

func (v *requestReview) object(pointer string, raw wire.JSON) *jsontree.Value {
	value := v.json(pointer, raw)
	if value != nil && !value.Is(jsontree.Object) {
		v.Faults.Add(pointer, "This must be an object.")
		return nil
	}
	return value
}

var hexColor = regexp.MustCompile(`^#?([0-9a-f]{3}){1,2}$`)

// accent returns a theme's colour as #rrggbb, or "".
func (v *requestReview) accent(raw wire.JSON) string {
	theme := v.object("/theme", raw)
	for _, m := range theme.Members() {
		if m.Key != "accent" {
			v.Warn(jsontree.Pointer("/theme", m.Key), "This is ignored: accent is the only key of a theme.")
		}
	}
	given := theme.Get("accent")
	if given == nil || given.Is(jsontree.Null) || given.Is(jsontree.String) && given.Text == "" {
		return ""
	}
	color := strings.ToLower(strings.TrimSpace(given.Str()))
	if !hexColor.MatchString(color) {
		v.Faults.Add("/theme/accent", `Use a hexadecimal colour, such as "#0b6bcb".`)
		return ""
	}
	color = strings.TrimPrefix(color, "#")
	if len(color) == 3 {
		color = string([]byte{color[0], color[0], color[1], color[1], color[2], color[2]})
	}
	return "#" + color
}

// schemaText returns a schema as it is stored: "" where there is none.
func schemaText(raw wire.JSON) string {
	if !isGiven(raw) {
		return ""
	}
	return string(raw)
}

// form compiles a new schema. It returns nil if that fails.
func (v *requestReview) form(schema string) *form.Form {
	f, err := v.core.Forms.Compile(schema)
	if err != nil {
		v.refuseSchema(err)
		return nil
	}
	for _, issue := range f.Warnings() {
		v.Warn("/schema"+issue.Pointer, issue.Detail)
	}
	return f
}

// storedForm is form for the schema that a request has. Its warnings were given when it was made.
func (v *requestReview) storedForm(schema string) *form.Form {
	f, err := v.core.Forms.Stored(schema)
	v.refuseSchema(err)
	return f
}

func (v *requestReview) refuseSchema(err error) {
	if refusal, ok := errors.AsType[*form.SchemaError](err); ok {
		code := fault.InvalidSchema
		if refusal.TooLarge {
			code = fault.TooLarge
		}
		for _, issue := range refusal.Issues {
			v.Faults.AddAs(code, "/schema"+issue.Pointer, "%s", issue.Detail)
		}
	}
}

// sections returns them as they are stored.
func (v *requestReview) sections(f *form.Form, sections []wire.Section) string {
	if len(sections) == 0 {
		return ""
	}
	placed := map[string]bool{}
	checked := make([]wire.Section, len(sections))
	for i, section := range sections {
		at := "/sections/" + strconv.Itoa(i)
		checked[i] = wire.Section{
			Title: v.harmless(at+"/title", v.Line(at+"/title", section.Title, maxTitle)), Description: v.prose(at+"/description", section.Description), Fields: section.Fields,
		}
		if checked[i].Title == "" {
			v.Faults.Add(at+"/title", "Give the section a title.")
		}
		if len(section.Fields) == 0 {
			v.Faults.Add(at+"/fields", "List the top-level fields that belong in this section.")
		}
		for j, key := range section.Fields {
			if pointer := fmt.Sprintf("%s/fields/%d", at, j); placed[key] {
				v.Faults.Add(pointer, "The field %q is already in a section.", key)
			} else if f != nil && !f.HasField(key) {
				nearest, _ := fault.Nearest(key, f.Fields())
				v.Faults.Add(pointer, "The schema has no top-level field %q. The nearest is %q.", key, nearest)
			}
			placed[key] = true
		}
	}
	return string(wire.Encode(checked))
}

// prefill checks that the form can show own, laid over the request's prefill in base.
func (v *requestReview) prefill(pointer string, f *form.Form, base, own *jsontree.Value) {
	if f == nil || own == nil {
		return
	}
	for _, text := range own.Strings() {
		v.harmlessValue(pointer, text)
	}
	env := lifecycle.PlainEnv(v.core)
	env.Prefill, env.LockPrefill = form.Overlay(base, own), v.locksPrefill
	faults, warnings := f.CheckPrefill(env)
	for _, flaw := range faults {
		if base != nil && own.Find(flaw.Pointer) == nil {
			continue // reported for the request
		}
		addFormFault(&v.Faults, fault.InvalidRequest, pointer, flaw)
	}
	for _, issue := range warnings {
		if own.Find(issue.Pointer) != nil {
			v.warnOfFew(pointer+issue.Pointer, issue.Detail)
		}
	}
}

func addFormFault(faults *fault.List, code fault.Code, prefix string, f form.Fault) {
	if f.Known != nil {
		faults.AddUnknown(prefix+f.Pointer, f.Key, f.Known)
	} else {
		faults.AddAs(code, prefix+f.Pointer, "%s", f.Message)
	}
}
