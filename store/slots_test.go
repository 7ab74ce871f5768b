package store

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/store/storetest"
)

var churnWrites = flag.Int("churn", 6000, "how many writes the test of deleted keys makes")

// churn writes, rewrites and deletes rows at random, and knows which of its values are live.
type churn struct {
	*rand.Rand
	serial   int
	requests []*Request
	// live has each value's owners. Deleting any of them deletes it.
	live map[string][]string
}

func newChurn() *churn {
	return &churn{Rand: rand.New(rand.NewPCG(16, 1)), live: map[string][]string{}} //nolint:gosec // seeded, so that a failure repeats
}

var churnValue = regexp.MustCompile(`<a value \d+>`)

// value returns a new one. Some fill several pages, so that pages are split, merged and freed.
func (c *churn) value(owners ...string) string {
	c.serial++
	marker := fmt.Sprintf("<a value %d>", c.serial)
	c.live[marker] = owners
	return marker + strings.Repeat(".", []int{0, 0, 0, 100, 300, 700, 5000}[c.IntN(7)])
}

func (c *churn) forget(owner string) {
	maps.DeleteFunc(c.live, func(_ string, owners []string) bool { return slices.Contains(owners, owner) })
}

func (c *churn) addRequest(tx *Tx) error {
	c.serial++
	r := &Request{ID: fmt.Sprint("req", c.serial), KeySeq: LocalKeySeq, Asked: 1e6, CreatedAt: AtOnce(), ExpiresAt: AtOnce(), DeleteAt: AtOnce()}
	r.WebhookURL = c.value(r.ID)
	c.requests = append(c.requests, r)
	if err := tx.InsertRequest(r, RequestHashes{}); err != nil {
		return err
	}
	return tx.InsertContent(r.Seq, c.newContent(r))
}

func (c *churn) rewriteContent(tx *Tx, r *Request) error {
	c.forget(r.ID + " content")
	return tx.UpdateContent(r.Seq, c.newContent(r))
}

func (c *churn) newContent(r *Request) Content {
	return Content{Title: c.value(r.ID, r.ID+" content"), Schema: c.value(r.ID, r.ID+" content")}
}

func (c *churn) addPerson(tx *Tx, r *Request) error {
	c.serial++
	id := fmt.Sprint("rcp", c.serial)
	p := &Recipient{ID: id, RequestSeq: r.Seq, Name: c.value(r.ID, id, id+" name")}
	if err := tx.InsertRecipient(p, RecipientHashes{Link: []byte(id)}); err != nil {
		return err
	}
	f := &File{ID: id, KeySeq: LocalKeySeq, RequestSeq: r.Seq, RecipientSeq: p.Seq, Name: c.value(r.ID, id, id+" file"), CreatedAt: AtOnce()}
	return errors.Join(
		tx.InsertResponse(&Response{ID: id, RequestSeq: r.Seq, Number: c.serial, RecipientSeq: p.Seq, SubmittedAt: AtOnce(), Data: c.value(r.ID, id)}),
		tx.InsertFile(f, time.Time{}),
		tx.AppendChunk(f.Seq, 0, []byte(c.value(r.ID, id, id+" file")), []byte("sum")),
	)
}

func (c *churn) changePerson(tx *Tx, r *Request) error {
	people, err := tx.Recipients(r.Seq)
	if err != nil || len(people) == 0 {
		return err
	}
	p := people[c.IntN(len(people))]
	switch c.IntN(4) {
	case 0:
		c.forget(p.ID + " name")
		p.Name = c.value(r.ID, p.ID, p.ID+" name")
		return tx.Reissue(&p, RecipientHashes{Link: []byte(p.ID)})
	case 1:
		c.forget(p.ID + " held")
		return tx.SetConfirmation(&Confirmation{RecipientSeq: p.Seq, Held: Held{Post: c.value(r.ID, p.ID, p.ID+" held")}})
	case 2:
		c.forget(p.ID + " file")
		return tx.DeleteUnsentFiles(p.Seq)
	}
	c.forget(p.ID)
	return tx.DeleteRecipient(p.Seq)
}

func (c *churn) step(tx *Tx) error {
	dice := c.IntN(100)
	if dice < 10 || len(c.requests) == 0 {
		return c.addRequest(tx)
	}
	i := c.IntN(len(c.requests))
	r := c.requests[i]
	switch {
	case dice < 50:
		return c.addPerson(tx, r)
	case dice < 80:
		return c.changePerson(tx, r)
	case dice < 88:
		return c.rewriteContent(tx, r)
	case dice < 92:
		return tx.DeleteDroppedChunks(20)
	}
	c.forget(r.ID)
	c.requests = slices.Delete(c.requests, i, i+1)
	return tx.DeleteRequest(r.Seq)
}

// write takes some steps in one write, and rolls back one write in five.
func (c *churn) write(t *testing.T, db *DB, steps int) {
	var outcome error
	if c.IntN(5) == 0 {
		outcome = errors.New("rolled back")
		live, requests := maps.Clone(c.live), slices.Clone(c.requests)
		defer func() { c.live, c.requests = live, requests }()
	}
	err := db.Write(t.Context(), func(tx *Tx) error {
		for range steps {
			if err := c.step(tx); err != nil {
				return err
			}
		}
		return outcome
	})
	if !errors.Is(err, outcome) {
		t.Fatal(err)
	}
}

// SQLite does not promise that it makes no copy of a slot, so this must hold for every version of it that Sayso takes.
func TestWhoeverHasTheDiskAndTheSecretRecoversAllThatIsLiveAndNothingElse(t *testing.T) {
	skipIfShort(t)
	dir := t.TempDir()
	db, c := open(t, dir), newChurn()
	var everWritten []storetest.Row
	recovered := func() (values []string, deadKeys int) {
		seized := storetest.Seize(t, dir, testSecret.Key)
		if bytes.Contains(seized.Bytes, []byte("<a value ")) {
			t.Error("a value is there in plain text")
		}
		values = churnValue.FindAllString(seized.Decrypt(slices.Concat(everWritten, seized.Rows)), -1)
		return slices.Compact(slices.Sorted(slices.Values(values))), seized.DeadKeys()
	}
	const steps, looks = 10, 20
	run := func(writes int) {
		for i := range writes / steps {
			c.write(t, db, steps)
			if i%max(1, writes/steps/looks) == 0 {
				everWritten = append(everWritten, storetest.Rows(t, dir)...)
			}
		}
	}
	check := func(when string) {
		succeeds(t, db.EmptyLog(t.Context()))
		values, deadKeys := recovered()
		if live := slices.Sorted(maps.Keys(c.live)); !slices.Equal(values, live) || deadKeys > 0 {
			t.Errorf("%s: %d values were recovered, of which %d are live, and %d dead keys were found", when, len(values), len(live), deadKeys)
		}
	}

	run(*churnWrites / 20)
	if values, deadKeys := recovered(); len(values) <= len(c.live) || deadKeys == 0 {
		t.Fatal("the thief finds nothing deleted even in the WAL, so this test would prove nothing")
	}
	run(*churnWrites / 2)
	check("after deletions")
	succeeds(t, db.Shrink(t.Context()))
	run(*churnWrites / 2)
	check("after shrinking, and more deletions")
	t.Logf("%d values, of which %d are live", c.serial, len(c.live))
}

func TestEverySealedTableDestroysItsKeys(t *testing.T) {
	db := open(t, t.TempDir())
	var lacking string
	succeeds(t, db.Read(t.Context(), func(tx *Tx) (err error) {
		lacking, err = value[string](tx, `SELECT group_concat(s.name) FROM sqlite_schema s, pragma_table_info(s.name) c
			WHERE s.type = 'table' AND c.name = 'slot' AND s.name || '_deleted' NOT IN (SELECT name FROM sqlite_schema)`)
		return err
	}))
	if lacking != "free_slots,keys" { // API keys are never deleted
		t.Errorf("no trigger frees the slots of %s", lacking)
	}
	resealing := regexp.MustCompile(`(?s)^(?:UPDATE|INSERT INTO) (\w+) .*SET slot =`)
	for _, s := range statementsInSource(t) {
		if strings.Contains(s.sql, "OR REPLACE") {
			t.Errorf("%s replaces a row, which fires no trigger", s.function)
		}
		if table := resealing.FindStringSubmatch(s.sql); table != nil {
			err := db.Read(t.Context(), func(tx *Tx) error {
				_, err := value[int](tx, `SELECT 1 FROM sqlite_schema WHERE name = ? || '_resealed'`, table[1])
				return err
			})
			if err != nil {
				t.Errorf("no trigger frees the slot that %s leaves: %v", s.function, err)
			}
		}
	}
}

func TestSlotsAreUsedAgain(t *testing.T) {
	db, c := open(t, t.TempDir()), newChurn()
	var slots int
	succeeds(t, db.Write(t.Context(), func(tx *Tx) (err error) {
		for range 50 {
			err = errors.Join(err, c.addRequest(tx))
			err = errors.Join(err, tx.DeleteRequest(c.requests[len(c.requests)-1].Seq))
			err = errors.Join(err, tx.Reissue(&Recipient{Seq: 404, Name: "nobody"}, RecipientHashes{}))
		}
		slots, _ = value[int](tx, `SELECT count(*) FROM slots`)
		return err
	}))
	if slots != 3 {
		t.Errorf("got %d slots", slots)
	}
}
