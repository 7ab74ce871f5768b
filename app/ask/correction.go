package ask

import (
	"slices"
	"strings"

	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// Correction is a form that its person begins from their earlier answer.
type Correction struct {
	// Editable has pointers to what may change. Without any, all may.
	Editable []string

	earlier *jsontree.Value
	// start is the earlier answer with what the agent has suggested since, as far as today's form can show that.
	start *jsontree.Value
	files []carriedFile

	// Once it has been fitted to a form: where the start is the agent's and not the person's.
	suggested []form.Change
	form      *form.Form
}

// carriedFile is a file of an earlier answer. That answer and the page know it by its ID. A response gets the copy, which outlasts the original.
type carriedFile struct {
	ID     string `json:"id"`
	CopyID string `json:"copyId"`
	Name   string `json:"name"`
	Type   string `json:"type"`
	Size   int64  `json:"size"`
}

// newCorrection returns nil for someone who has no earlier answer.
func newCorrection(carryover store.Carryover, content store.Content) *Correction {
	if carryover.Answer == "" {
		return nil
	}
	earlier := jsontree.Stored(carryover.Answer)
	return &Correction{
		Editable: wire.StoredList[string](content.Editable), files: wire.StoredList[carriedFile](carryover.Files),
		earlier: earlier, start: form.Merge(earlier, jsontree.Stored(carryover.Suggested)),
	}
}

// fit leaves out of the start what a form has no place for. It is done at each visit, since an update may change the schema.
func (c *Correction) fit(f *form.Form, env form.Env) {
	env = c.applyTo(env)
	c.form, c.start = f, f.Fit(env, c.start)
	if !env.Prefill.Equal(c.earlier) {
		c.suggested = form.Differences(f.Fit(env, c.earlier), c.start)
	}
}

// openSuggested makes editable what the agent has suggested, or its value would be sent as the person's with no way to refuse it.
// It returns the pointers that it has added.
func (c *Correction) openSuggested() (opened []string) {
	if len(c.Editable) == 0 {
		return nil
	}
	for _, change := range c.suggested {
		if !slices.ContainsFunc(c.Editable, func(outer string) bool { return jsontree.Within(change.Pointer, outer) }) {
			opened = append(opened, change.Pointer)
		}
	}
	c.Editable = append(c.Editable, opened...)
	return opened
}

// Suggestions words where the form starts with the agent's value in place of the person's.
func (c *Correction) Suggestions(env form.Env) []form.Edit {
	return c.form.Edits(env, c.start, c.suggested)
}

// applyTo returns what a form is drawn and read with, for the correction.
func (c *Correction) applyTo(env form.Env) form.Env {
	env.Prefill, env.Uploads, env.Correction = c.start, c.uploads(), &form.Correction{Editable: c.Editable}
	return env
}

// uploads returns the earlier answer's files by both their ids. Of a nil Correction it returns an empty map.
func (c *Correction) uploads() map[string]form.UploadedFile {
	uploads := map[string]form.UploadedFile{}
	if c == nil {
		return uploads
	}
	for _, f := range c.files {
		for _, id := range []string{f.ID, f.CopyID} {
			uploads[id] = form.UploadedFile{ID: id, Name: f.Name, Type: f.Type, Size: f.Size}
		}
	}
	return uploads
}

// noteCorrections records how an answer differs from the earlier one, and puts copies in the place of the files that it keeps.
func (e *entry) noteCorrections(c *Correction, answer *form.Answer) {
	var pairs []string
	for _, f := range c.files {
		pairs = append(pairs, f.ID, f.CopyID)
	}
	toCopies := strings.NewReplacer(pairs...) // ids are random, so none is part of another text
	changes := []wire.Change{}
	for _, d := range form.Differences(c.earlier, answer.Data) {
		changes = append(changes, wire.Change{Pointer: d.Pointer, From: d.From.JSON(), To: wire.Stored(toCopies.Replace(string(d.To.JSON())))})
	}
	e.Data, e.Changes = toCopies.Replace(e.Data), string(wire.Encode(changes))
	for i, file := range e.files {
		e.files[i].ID = toCopies.Replace(file.ID)
	}
}

// fitCorrection completes a link's correction, if it has one. Compiling the schema belongs in no transaction.
func (s *Service) fitCorrection(l *Link) error {
	if l.Correction == nil {
		return nil
	}
	f, err := s.Form(l)
	if err == nil {
		l.Correction.fit(f, lifecycle.PlainEnv(s.core))
		l.Correction.openSuggested()
	}
	return err
}
