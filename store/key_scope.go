package store

import (
	"slices"
	"sort"
)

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

// perKey runs a query for each key of a scope, so that an index which begins with the key can serve it, and
// returns all the rows. For the scope of all keys it runs it once, with the seq 0.
func perKey[T any](s KeyScope, query func(keySeq int64) ([]T, error)) (rows []T, err error) {
	if s.All {
		return query(0)
	}
	for _, seq := range s.Seqs {
		some, err := query(seq)
		if err != nil {
			return nil, err
		}
		rows = append(rows, some...)
	}
	return rows, nil
}

// firstBy returns up to limit of the rows that perKey has gathered, those of the lowest rank.
func firstBy[T any](rows []T, limit int, rank func(*T) int64) []T {
	sort.SliceStable(rows, func(i, j int) bool { return rank(&rows[i]) < rank(&rows[j]) })
	return rows[:min(limit, len(rows))]
}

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
