package store

import (
	"errors"
	"testing"

	"sayso/store/postgrestest"
)

func pooled(t *testing.T, mode string) Source {
	return Source{URL: postgrestest.Shared(t).BehindPooler(t, postgrestest.EmptyDatabase(t), mode)}
}

func TestAPoolerInSessionModeCarriesWritesAndWakings(t *testing.T) {
	source := pooled(t, "session")
	writing, reading := openAt(t, source), openAt(t, source)
	changed, stop := reading.Watch(RequestTopic(7))
	defer stop()
	succeeds(t, writing.Write(t.Context(), func(tx *Tx) error {
		tx.touch(RequestTopic(7))
		return addKey("a")(tx)
	}))
	<-changed
	if names := keyNames(t, reading); names != "a local" {
		t.Errorf("the keys are %q", names)
	}
}

func TestAPoolerInTransactionModeIsRefusedByName(t *testing.T) {
	source := pooled(t, "transaction")
	for range 2 { // the first must leave nothing behind that trips the second
		_, err := Open(t.Context(), source, testSecret, Options{})
		if !errors.Is(err, errPooledByTransaction) {
			t.Errorf("got %v", err)
		}
	}
}
