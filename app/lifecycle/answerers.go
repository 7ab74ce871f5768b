package lifecycle

import (
	"bytes"
	"fmt"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/store"
)

// nobodyMayAnswer reports whether the key's policy is known to bar everyone who has yet to answer a form. Every answer asks, so
// the search of a large form goes on from where it last found someone, and leaves to later writes what one has no time for.
func (r *Request) nobodyMayAnswer() (bool, error) {
	if r.Asked <= PeoplePerWrite {
		found, _, err := r.findAnswerer(new(int64))
		return !found, err
	}
	search, err := r.tx.AnswererSearch(r.Seq)
	if err != nil {
		return false, err
	}
	policy := r.core.Keyring.EmailHash(fmt.Sprint(r.Key.NoOpenLinks, AllowList(r.Key))) // keyed, since it has addresses
	if !bytes.Equal(search.PolicyHash, policy) {
		search = store.AnswererSearch{RequestSeq: r.Seq, PolicyHash: policy}
	}
	found, more, err := r.findAnswerer(&search.AfterSeq)
	if err != nil {
		return false, err
	}
	search.Unfinished, r.searchesOn = more, more
	return !found && !more, r.tx.SetAnswererSearch(search)
}

// findAnswerer looks among the next silent people for one who may answer, and moves afterSeq past those who may not.
func (r *Request) findAnswerer(afterSeq *int64) (found, more bool, err error) {
	barred := 0
	err = r.tx.EachSilentRecipient(r.Seq, *afterSeq, func(p store.Recipient) bool {
		*afterSeq = p.Seq - 1
		found = r.Bars(&p) == ""
		more = !found && barred == PeoplePerWrite
		barred++
		return !found && !more
	})
	return found, more, err
}

// SearchesOn reports whether this write has left it open if anyone may still answer. Enforce, in another, goes on.
func (r *Request) SearchesOn() bool { return r.searchesOn }

// SearchOn is that other write, for a request whose search an answer or an update has left unfinished.
func SearchOn(c *core.Core, tx *store.Tx, requestSeq int64) error {
	r, err := LoadBySeq(c, tx, requestSeq)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	if err := r.Enforce(identity.System); err != nil || r.searchesOn {
		return err
	}
	if r.Ended != "" || r.Key.AllowRecipients == "" || r.Asked <= PeoplePerWrite { // then it has not searched
		return tx.DeleteAnswererSearch(requestSeq)
	}
	return nil
}
