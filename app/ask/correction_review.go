package ask

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// The limits on a correction. The last two bound what it holds in memory, and its copies.
const (
	maxEditable     = 200
	maxCarriedBytes = 20_000_000
	maxCarriedFiles = 2000
)

// editable returns an input's pointers to what a correction may change, and notes them in the candidate.
func (v *requestReview) editable(c *candidate, in wire.CreateInput) (pointers []string) {
	switch {
	case len(in.Editable) == 0:
	case c.predecessor == nil:
		v.Faults.Add("/editable", "This is for correcting an earlier answer. Add revises with that request's id, or leave this out.")
	case c.isApproval():
		v.Faults.Add("/editable", "An approval starts again, with no earlier answer to lock. Leave this out, or mark fields readOnly in the schema.")
	case c.request.Open || c.predecessor.Open:
		v.Faults.Add("/editable", "An open link does not know who answered, so nobody starts from an earlier answer. Give [] here, and prefill for named recipients.")
	case len(in.Editable) > maxEditable:
		v.Faults.Add("/editable", "This has %d pointers, and the limit is %d. Point to the objects around them instead.", len(in.Editable), maxEditable)
	default:
		for _, given := range in.Editable {
			pointers = append(pointers, asPointer(given))
		}
		c.content.Editable = string(wire.Encode(pointers))
	}
	return pointers
}

// asPointer also takes a pointer without its first slash, or as a URI fragment.
func asPointer(given string) string {
	return "/" + strings.TrimPrefix(strings.TrimPrefix(given, "#/"), "/")
}

// fileCopy has the ids of a file, and of its copy.
type fileCopy struct{ from, to string }

// inheritAnswers gives each of a form's recipients the answer that they last gave.
func (v *requestReview) inheritAnswers(tx *store.Tx, c *candidate, selves []*store.Recipient, given wire.CreateInput) error {
	c.carryovers, c.files = make([]store.Carryover, len(selves)), make([][]fileCopy, len(selves))
	suggested := suggestions(given)
	c.suggested = func(recipientID string) *jsontree.Value { return suggested(v.pointers[recipientID]) }
	bytes, fileCount := 0, 0
	for i, self := range selves {
		if self == nil {
			continue
		}
		if err := c.inheritAnswer(tx, i, self); err != nil {
			return err
		}
		bytes += len(c.carryovers[i].Answer) + len(c.carryovers[i].Suggested)
		fileCount += len(c.files[i])
		if bytes > maxCarriedBytes || fileCount > maxCarriedFiles {
			v.Faults.AddAs(fault.TooLarge, "/audience", "One revision carries over up to %s of answers and %d files, and these people have more. "+
				"List fewer in audience, and ask the others in a revision of this one.", form.SizeText(maxCarriedBytes), maxCarriedFiles)
			return nil
		}
	}
	return nil
}

// inheritAnswer gives one of the recipients the answer that they last gave as self.
func (c *candidate) inheritAnswer(tx *store.Tx, i int, self *store.Recipient) error {
	carryover, files, err := lastAnswer(tx, self)
	if err != nil {
		return err
	}
	c.files[i] = nil
	for j, file := range files {
		files[j].CopyID = keyring.NewID("fil")
		c.files[i] = append(c.files[i], fileCopy{file.CopyID, files[j].CopyID})
	}
	if carryover.Answer != "" {
		carryover.Files = string(wire.Encode(files))
		carryover.Suggested = string(form.Merge(jsontree.Stored(carryover.Suggested), c.suggested(c.recipients[i].ID)).JSON())
	}
	carryover.Follows = self.Seq
	c.carryovers[i] = carryover
	return nil
}

// lastAnswer returns someone's answer or, if they gave none in their request, the one that they brought along to it.
func lastAnswer(tx *store.Tx, p *store.Recipient) (last store.Carryover, files []carriedFile, err error) {
	response, err := tx.ResponseByRecipient(p.Seq)
	if store.IgnoreMissing(err) != nil {
		return last, nil, err
	}
	if response.Data == "" {
		last, err = tx.Carryover(p.Seq)
		return last, wire.StoredList[carriedFile](last.Files), err
	}
	sent, err := tx.SentFiles(p.RequestSeq, response.Number, response.Number)
	for _, f := range sent {
		files = append(files, carriedFile{ID: f.ID, CopyID: f.ID, Name: f.Name, Type: f.Type, Size: f.Size})
	}
	return store.Carryover{Answer: response.Data}, files, err
}

// suggestions returns the prefill that an input itself gives the person at a pointer. One that was taken over is older than their answer.
func suggestions(given wire.CreateInput) func(pointer string) *jsontree.Value {
	read := func(prefill wire.JSON) *jsontree.Value { return jsontree.Stored(string(orStored(prefill, ""))) }
	shared, own := read(given.Prefill), map[string]*jsontree.Value{}
	if given.Audience != nil {
		for i, entry := range given.Audience.Recipients {
			own["/audience/recipients/"+strconv.Itoa(i)] = read(entry.Prefill)
		}
	}
	return func(pointer string) *jsontree.Value { return form.Overlay(shared, own[pointer]) }
}

// correction holds the pointers to the earlier answers, and says who will not find the page that the caller expects.
func (v *requestReview) correction(c *candidate, selves []*store.Recipient, editable []string, named bool) {
	from := c.predecessor
	unreachable, fields := editable, []string(nil)
	var unanswered int
	whoWasAsked := sync.OnceValue(from.whoWasAsked)
	for i, carryover := range c.carryovers {
		at := v.pointers[c.recipients[i].ID]
		switch {
		case selves[i] == nil && named && editable != nil:
			v.Faults.Add(at, "No one person with this address or name was asked before, so there is no answer to correct. %s", whoWasAsked())
		case selves[i] == nil && !from.Open:
			v.warnOfFew(at, "No one person with this address or name was asked before, so they start from an empty form.")
		case carryover.Answer == "":
			unanswered++
		case editable != nil:
			correction := newCorrection(carryover, c.content)
			correction.fit(c.form, lifecycle.PlainEnv(v.core))
			suggested := correction.openSuggested()
			env := correction.applyTo(lifecycle.PlainEnv(v.core))
			if len(unreachable) > 0 {
				unreachable, fields = c.form.Unreachable(env, unreachable)
			}
			v.warnOfOpenings(at, c.form.Draw(env, nil).Openings, suggested)
		}
	}
	switch {
	case editable == nil || v.Faults.Err() != nil:
	case unanswered == len(c.carryovers):
		v.Faults.Add("/editable", "None of these people has answered, so there is nothing to correct. Give [] to ask them the whole form.")
	case len(unreachable) > 0:
		v.refuseUnreachable(editable, unreachable, fields)
	case unanswered > 0:
		v.Warn("/editable", fmt.Sprintf("%d of these people had not answered, so they get the whole form.", unanswered))
	}
}

// warnOfOpenings tells of the fields that a person can change though the caller has not named them.
func (v *requestReview) warnOfOpenings(pointer string, openings []form.Opening, suggested []string) {
	var forced, prefilled []string
	for _, opening := range openings {
		switch {
		case opening.Forced:
			forced = append(forced, opening.Pointer)
		case slices.ContainsFunc(suggested, func(at string) bool { return jsontree.Within(at, opening.Pointer) }):
			prefilled = append(prefilled, opening.Pointer)
		}
	}
	if prefilled != nil {
		v.warnOfFew(pointer, "The prefill differs from this person's earlier answer, so they can also change "+strings.Join(prefilled, ", ")+".")
	}
	if forced != nil {
		v.warnOfFew(pointer, "The schema needs a value that this person's earlier answer lacks or breaks, so they can also change "+strings.Join(forced, ", ")+".")
	}
}

func (v *requestReview) refuseUnreachable(editable, unreachable, fields []string) {
	for _, pointer := range unreachable {
		mend := "Give [] to leave the whole form open."
		if nearest, _ := fault.Nearest(pointer, fields); nearest != "" {
			mend = fmt.Sprintf("Use a JSON Pointer into the answer: the nearest is %q.", nearest)
		}
		v.Faults.Add("/editable/"+strconv.Itoa(slices.Index(editable, pointer)), "The form has no field at %q that a person can change. %s", pointer, mend)
	}
}
