package identity

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"sayso/app/wire"
	"sayso/store"
)

// An address in a stored change is mentionMark and its place in the entry's Mentions. So one person's can be erased, and the rest stays.
const mentionMark = "\x00"

// withheld stands for an address that has been erased or, in a person's export, is someone else's.
const withheld = "(withheld)"

// Changed gives the audit entry what the action has changed, from and to.
// The values of the settings in ofPeople are lists that may have addresses.
func (a *Act) Changed(changes wire.AuditChanges, ofPeople ...string) {
	var addresses []string
	var hashes [][]byte
	places := map[string]int{}
	mention := func(item string) string {
		if !strings.Contains(item, "@") || strings.HasPrefix(item, "@") { // a group or a whole domain
			return item
		}
		if _, known := places[item]; !known {
			places[item] = len(addresses)
			addresses = append(addresses, item)
			hashes = append(hashes, a.keyring.EmailHash(item))
		}
		return mentionMark + strconv.Itoa(places[item])
	}
	stored := slices.Clone(changes)
	for i, c := range stored {
		if slices.Contains(ofPeople, c.Setting) {
			stored[i].From, stored[i].To = eachItem(c.From, mention), eachItem(c.To, mention)
		}
	}
	a.entry.Changes = stored.Stored()
	a.entry.Mentions, a.entry.MentionHashes = strings.Join(addresses, "\n"), hashes
}

// changesOf returns an entry's changes, with such addresses as it still has.
func changesOf(e store.AuditEntry) (changes wire.AuditChanges) {
	if len(e.Changes) == 0 || json.Unmarshal(e.Changes, &changes) != nil {
		return nil
	}
	addresses := strings.Split(e.Mentions, "\n")
	resolve := func(item string) string {
		number, isMention := strings.CutPrefix(item, mentionMark)
		place, err := strconv.ParseUint(number, 10, 31)
		if !isMention || err != nil || int(place) >= len(addresses) {
			return item
		}
		return cmp.Or(addresses[place], withheld)
	}
	for i, c := range changes {
		changes[i].From, changes[i].To = eachItem(c.From, resolve), eachItem(c.To, resolve)
	}
	return changes
}

func eachItem(list string, convert func(string) string) string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = convert(items[i])
	}
	return strings.Join(items, ",")
}

// Describe returns an audit entry as an admin reads it.
func Describe(e store.AuditEntry) wire.AuditEntry {
	return wire.AuditEntry{
		ID: e.Seq, At: e.At, Actor: e.Actor, Action: e.Action, Target: e.Target, KeyID: e.KeyID, Key: e.KeyName, RecipientID: e.RecipientID, Email: e.Email,
		Decision: wire.Decision(e.Decision), Verified: wire.Verification(e.Verified), Verdict: wire.Verdict(e.Verdict), Unverified: e.Unverified,
		Cause: e.Cause, ActionSHA256: e.ActionSHA256, Changes: changesOf(e),
	}
}
