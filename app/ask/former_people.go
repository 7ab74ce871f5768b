package ask

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// mostLookedBack bounds how many requests before its predecessor a revision looks for its people in. It also stops once it has found as many as a request can have.
const mostLookedBack = 20

// peopleLeftBehind returns those who were in the requests before one, and in none since. A request has only
// one successor, so this is how one person's answer is corrected after another's was.
func peopleLeftBehind(act *identity.Act, r store.Request) (people []store.Recipient, err error) {
	for range mostLookedBack {
		if r.Revises == "" || len(people) >= wire.MaxRecipients {
			break
		}
		r, err = act.Request(r.Revises)
		if fault.Is(err, fault.NotFound) {
			break
		}
		if err != nil {
			return nil, err
		}
		more, err := act.Tx.UnfollowedRecipients(r.Seq)
		if err != nil {
			return nil, err
		}
		people = append(people, more...)
	}
	return people, nil
}

// known is what an input says of who someone is.
type known struct{ name, address string }

func knownOf(p store.Recipient) known { return known{p.Name, p.Email} }

func knownOfEntry(entry wire.Recipient) known {
	name, address, _ := wire.ParseAddress(entry.Email) // the review reports one that is none
	return known{cmp.Or(strings.TrimSpace(entry.Name), name), address}
}

func (k known) byAddress() (key string, ok bool) { return k.address, k.address != "" }

func (k known) byMailbox() (key string, ok bool) { return wire.Mailbox(k.address), k.address != "" }

// byName also pairs someone of whom nothing is known with their like.
func (k known) byName() (key string, ok bool) {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(k.name), " "))), k.name != "" || k.address == ""
}

// match returns who each of some people was before, or nil where that is not certain: they would be shown that person's answer.
// A name counts only where one side has no address, since two addresses are two people.
func (from *predecessor) match(people []known) []*store.Recipient {
	matches := make([]*store.Recipient, len(people))
	formers := slices.Concat(from.people, from.absentees, from.leftBehind)
	taken := map[int64]bool{}
	for _, keyOf := range []func(known) (string, bool){known.byAddress, known.byMailbox, known.byName} {
		seekers, offers := map[string][]int{}, map[string][]*store.Recipient{}
		for i, p := range people {
			if key, ok := keyOf(p); ok && matches[i] == nil {
				seekers[key] = append(seekers[key], i)
			}
		}
		for i, p := range formers {
			if key, ok := keyOf(knownOf(p)); ok && !taken[p.Seq] {
				offers[key] = append(offers[key], &formers[i])
			}
		}
		for key, seeking := range seekers {
			if len(seeking) != 1 || len(offers[key]) != 1 {
				continue
			}
			i, former := seeking[0], offers[key][0]
			if address := people[i].address; address == "" || former.Email == "" || wire.Mailbox(address) == wire.Mailbox(former.Email) {
				matches[i], taken[former.Seq] = former, true
			}
		}
	}
	return matches
}

// completed returns the entries of an audience, with what they leave out taken from who they were before.
func (from *predecessor) completed(entries []wire.Recipient) []wire.Recipient {
	entries = slices.Clone(entries)
	var named []*wire.Recipient
	var people []known
	for i, entry := range entries {
		if entry.GroupName() == "" {
			named, people = append(named, &entries[i]), append(people, knownOfEntry(entry))
		}
	}
	formers := from.match(people)
	if from.Approval != nil && !slices.ContainsFunc(entries, givesTurn) {
		from.keepTurns(named, formers)
	}
	for i, former := range formers {
		if former == nil {
			continue
		}
		entry := named[i]
		entry.Name = people[i].name
		if entry.Name == "" || strings.EqualFold(entry.Name, former.Name) {
			entry.Name = former.Name
		}
		entry.Email = cmp.Or(strings.TrimSpace(entry.Email), former.Email)
		entry.Locale = cmp.Or(entry.Locale, former.Locale)
		entry.TimeZone = cmp.Or(entry.TimeZone, former.TimeZone)
		entry.Prefill = orStored(entry.Prefill, from.prefillOf(former))
	}
	return entries
}

// prefillOf returns the prefill that goes on with a person.
func (from *predecessor) prefillOf(p *store.Recipient) string {
	own := from.fitted(p.Prefill)
	if from.personalPrefill == "" || p.RequestSeq != from.Seq {
		return own
	}
	return string(form.Overlay(jsontree.Stored(from.personalPrefill), jsontree.Stored(own)).JSON())
}

func givesTurn(entry wire.Recipient) bool {
	return entry.Stage != nil && *entry.Stage != 0 || entry.After != 0
}

// keepTurns gives entries the stage and the wait that they had, or a list that only mends an address would ask
// everyone at once. It leaves them alone where nobody would then be asked first.
func (from *predecessor) keepTurns(entries []*wire.Recipient, formers []*store.Recipient) {
	turns := slices.Repeat([]approval.Turn{{Stage: 1}}, len(entries))
	for i, former := range formers {
		if former != nil && former.RequestSeq == from.Seq {
			turns[i] = from.Approval.TurnOf(former)
		}
	}
	if !slices.ContainsFunc(turns, approval.Turn.IsFirst) {
		return
	}
	for i, turn := range turns {
		entries[i].Stage, entries[i].After = &turn.Stage, wire.Duration(turn.StandInAfter)
	}
}

// formerSelves returns who each of a revision's recipients was before, or nil.
func (from *predecessor) formerSelves(recipients []store.Recipient, takenOver bool) []*store.Recipient {
	selves := make([]*store.Recipient, len(recipients))
	if takenOver {
		for i := range min(len(selves), len(from.people)) {
			selves[i] = &from.people[i]
		}
	} else {
		var people []known
		for _, p := range recipients {
			people = append(people, knownOf(p))
		}
		selves = from.match(people)
	}
	for i, p := range recipients {
		if from.isAbsentee(p.Email) { // their deputy's link must not lead to theirs
			selves[i] = nil
		}
	}
	return selves
}

// whoWasAsked names some of them, for a caller who has named someone else.
func (from *predecessor) whoWasAsked() string {
	const most = 10
	var names []string
	for _, p := range slices.Concat(from.people, from.leftBehind) {
		if p.Email != "" || p.Name != "" {
			names = append(names, cmp.Or(p.Email, p.Name))
		}
	}
	switch {
	case len(names) == 0:
		return "Leave audience out to ask the same people."
	case len(names) > most:
		names = append(names[:most], "…")
	}
	return "Give one of " + strings.Join(names, ", ") + ", or leave audience out to ask the same people."
}
