package store

import "slices"

// KeyScope is the keys whose rows a query may return. The zero KeyScope has none.
type KeyScope struct {
	All  bool
	Seqs []int64 // unless All
}

// AllKeys is the scope that leaves nothing out.
func AllKeys() KeyScope { return KeyScope{All: true} }

// OneKey is the scope of a single key.
func OneKey(seq int64) KeyScope { return KeyScope{Seqs: []int64{seq}} }

// Has reports whether a key is among them.
func (s KeyScope) Has(keySeq int64) bool { return s.All || slices.Contains(s.Seqs, keySeq) }

// KeyName is a key as far as it can be read without unsealing.
type KeyName struct {
	Seq  int64
	Name string
}

func (k *KeyName) fields() []any { return []any{&k.Seq, &k.Name} }

// KeyNames returns those of all keys, revoked ones too.
func (tx *Tx) KeyNames() ([]KeyName, error) {
	return all[KeyName](tx, `SELECT seq, name FROM keys ORDER BY seq`)
}
