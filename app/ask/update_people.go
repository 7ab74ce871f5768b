package ask

import (
	"errors"
	"fmt"
	"slices"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

func (v *review) changePeople(before *snapshot, ch *change, in wire.UpdateInput, f *form.Form) {
	if before.request.Open && len(in.AddRecipients) > 0 {
		v.faults.Add("/addRecipients", "This request has an open link, so it has no recipients. Share its url instead.")
	}
	staying := slices.Clone(before.recipients)
	pick := func(pointer, id string) int {
		i := slices.IndexFunc(staying, func(p store.Recipient) bool { return p.ID == id })
		if i < 0 {
			v.faults.Add(pointer, "The request has no such recipient. Use a recipientId from pending in its status, once.")
		} else if staying[i].Responded {
			v.faults.AddAs(fault.Conflict, pointer, "This person has already responded, and that stands.")
		}
		return i
	}
	for n, id := range in.RemoveRecipientIDs {
		if i := pick(fmt.Sprintf("/removeRecipientIds/%d", n), id); i >= 0 {
			ch.removed = append(ch.removed, staying[i])
			staying = slices.Delete(staying, i, i+1)
		}
	}
	for n, reissue := range in.Reissue {
		at := fmt.Sprintf("/reissue/%d", n)
		if slices.ContainsFunc(ch.reissued, func(p store.Recipient) bool { return p.ID == reissue.RecipientID }) {
			v.faults.Add(at+"/recipientId", "This recipient is listed twice.")
		} else if i := pick(at+"/recipientId", reissue.RecipientID); i >= 0 {
			p := &staying[i]
			was := p.Email
			if _, email := v.address(at+"/email", reissue.Email, addressesOf(slices.Concat(staying[:i], staying[i+1:]))); email != "" {
				p.Email = email
			}
			ch.reissued, ch.readdressed = append(ch.reissued, *p), ch.readdressed || p.Email != was
		}
	}
	ch.added = v.recipients("/addRecipients", in.AddRecipients, staying, f, stored(before.content.Prefill))
	if len(ch.removed) > 0 && len(staying)+len(in.AddRecipients) == 0 {
		v.faults.Add("/removeRecipientIds", "That would leave nobody to ask. Close the request instead, or add someone in the same update.")
	}
	if ch.changesPeople() {
		v.readmit(before, ch, in, staying)
	}
}

func (ch *change) changesPeople() bool { return len(ch.added)+len(ch.removed) > 0 || ch.readdressed }

// readmit holds the people that an update leaves to the rules that creating has.
func (v *review) readmit(before *snapshot, ch *change, in wire.UpdateInput, staying []store.Recipient) {
	r := before.request
	if r.Mode == wire.ModeApproval && r.Responses() > 0 {
		v.faults.AddAs(fault.Conflict, "", "Someone has already decided, so this approval's people and addresses are fixed. Close it and create a new one.")
		return
	}
	everyone := slices.Concat(staying, ch.added)
	r.Asked += len(ch.added) - len(ch.removed)
	if r.Mode == wire.ModeApproval {
		at := "/addRecipients"
		if len(ch.removed) > 0 {
			at = "/removeRecipientIds"
		}
		v.quorum(at, before.key, &r)
		ch.needed = r.Needed
	}
	v.admit(before.key, &r, ch.content, everyone, func(i int) string {
		if i >= len(staying) {
			return fmt.Sprintf("/addRecipients/%d", i-len(staying))
		}
		if n := slices.IndexFunc(in.Reissue, func(re wire.Reissue) bool { return re.RecipientID == staying[i].ID }); n >= 0 {
			return fmt.Sprintf("/reissue/%d", n)
		}
		return ""
	})
}

func (s *Service) applyPeople(tx *store.Tx, site store.Site, r *store.Request, ch *change) error {
	for _, p := range ch.removed {
		if err := tx.DeleteRecipient(p.Seq); err != nil {
			return err
		}
	}
	for i := range ch.reissued {
		if err := s.reissue(tx, site, r, ch.content, &ch.reissued[i]); err != nil {
			return err
		}
	}
	r.Asked += len(ch.added) - len(ch.removed)
	return s.insertRecipients(tx, site, r, ch.content, ch.added)
}

// reissue replaces a recipient's link, and starts their mail afresh.
func (s *Service) reissue(tx *store.Tx, site store.Site, r *store.Request, content store.Content, p *store.Recipient) error {
	p.LinkCounter++
	if err := tx.Reissue(p, s.hashesOf(p)); err != nil {
		return err
	}
	// Nothing that the old link's holder left may pass to the new one's. Their wrong codes still count.
	c, err := tx.Confirmation(p.Seq)
	if err == nil && c.ID != "" {
		c.Held = store.Held{}
		err = tx.SetConfirmation(&c)
	}
	if err := errors.Join(err, tx.DeleteUnsentFiles(p.Seq), tx.DropMail(p.Seq, purposesOfRecipient...)); err != nil {
		return err
	}
	return s.invite(tx, site, r, content, p)
}
