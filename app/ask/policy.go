package ask

import (
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// admit holds a request's people to the key's policy and to an approval's
// rules. at gives a person's place in the input, or "" if they are not in it.
func (v *review) admit(key store.Key, r *store.Request, content store.Content, people []store.Recipient, at func(int) string) {
	if r.Open && key.NoOpenLinks {
		v.faults.AddAs(fault.Forbidden, "/audience/kind", `This key may not make open links. Use "named", with recipients.`)
	}
	approval := r.Mode == wire.ModeApproval
	taken := map[string]bool{}
	for i, p := range people {
		taken[wire.Mailbox(p.Email)] = taken[wire.Mailbox(p.Email)] || at(i) == ""
	}
	for i, p := range people {
		if at(i) == "" {
			continue
		}
		switch email := at(i) + "/email"; {
		// A link for nobody in particular is as good as an open one.
		case key.AllowRecipients != "" && !mayAsk(key, p.Email) && (p.Email != "" || approval || key.NoOpenLinks):
			v.faults.AddAs(fault.Forbidden, email, "This key may ask only %s. Give such an address.", strings.Join(allowed(key), ", "))
		case !approval:
		case p.Email == "" && r.Verify:
			v.faults.Add(email, "Give an address: each approver confirms with a code that is mailed to them.")
		case p.Email != "" && taken[wire.Mailbox(p.Email)]:
			v.faults.Add(email, "This is the same mailbox as another approver's, and one person counts once.")
		}
		if taken[wire.Mailbox(p.Email)] = true; approval && r.Needed > 1 && !samePrefill(content, p, people[0]) {
			v.faults.Add(at(i)+"/prefill", "Where several must approve, all approve the same values. Use the request's prefill instead.")
		}
	}
}

// canComply reports whether an open request holds no approval that a key's policy forbids, and has enough people left.
func canComply(tx *store.Tx, key store.Key, r *store.Request) (bool, error) {
	if r.Mode != wire.ModeApproval {
		return true, nil
	}
	complies := r.Asked-r.Declined >= key.MinApprovals
	err := tx.EachResponse(r.Seq, 0, func(given store.Response) bool {
		allowed := mayAsk(key, given.Email) && (given.Verified == wire.VerifyEmail || !key.RequireVerify)
		complies = complies && (allowed || given.Decision == wire.DecisionDeclined)
		return complies
	})
	return complies, err
}

func samePrefill(content store.Content, a, b store.Recipient) bool {
	if a.Prefill == b.Prefill {
		return true
	}
	base := stored(content.Prefill)
	return form.Overlay(base, stored(a.Prefill)).Equal(form.Overlay(base, stored(b.Prefill)))
}

func allowed(key store.Key) []string {
	return strings.FieldsFunc(key.AllowRecipients, func(r rune) bool { return r == ',' })
}

func mayAsk(key store.Key, address string) bool {
	local, domain, _ := strings.Cut(address, "@")
	routed := strings.ContainsAny(local, "%!") // some servers pass eve%evil.example@acme.com on
	return key.AllowRecipients == "" || slices.Contains(allowed(key), address) || !routed && slices.Contains(allowed(key), "@"+domain)
}

// allowList returns a key's allowed recipients as they are stored.
func (v *review) allowList(entries []string) string {
	var list []string
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		domain := !strings.Contains(entry[1:], "@")
		if domain {
			entry = "anyone@" + strings.TrimPrefix(entry, "@")
		}
		_, address, ok := wire.ParseAddress(entry)
		if !ok || strings.Contains(address, "*") {
			v.faults.Add("--allow-recipients", "Use addresses and whole domains, such as kim@example.com,@acme.com.")
		}
		if domain {
			address = strings.TrimPrefix(address, "anyone")
		}
		list = append(list, address)
	}
	return strings.Join(list, ",")
}
