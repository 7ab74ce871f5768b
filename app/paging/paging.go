// Package paging reads and writes the cursors, limits and waits of lists.
package paging

import (
	"encoding/base64"
	"encoding/binary"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

// How many items a page has at most, and in most lists unless the caller says.
const (
	MaxItems     = 1000
	DefaultItems = 50
)

// MaxBytes is where a page of responses or events ends early, since each may have 1 MB.
const MaxBytes = 8_000_000

// List names one, so that its cursors fit no other. Callers keep cursors, so the letters must stay.
type List byte

// The lists.
const (
	Audit      List = 'u'
	Deliveries List = 'd'
	Events     List = 'e'
	Pending    List = 'p'
	Reports    List = 'a'
	Requests   List = 'l'
	Responses  List = 'r'
)

// Cursor makes a position opaque.
func (l List) Cursor(position int64) string {
	return base64.RawURLEncoding.EncodeToString(binary.AppendVarint([]byte{byte(l)}, position))
}

// Position reads a cursor, and returns 0 for none.
func (l List) Position(faults *fault.List, cursor string) int64 {
	if cursor == "" {
		return 0
	}
	raw, _ := base64.RawURLEncoding.DecodeString(cursor)
	position, _ := binary.Varint(raw[min(1, len(raw)):])
	if position < 0 || l.Cursor(position) != cursor {
		field := "cursor"
		if l == Pending {
			field = "pendingCursor"
		}
		refuse(faults, field)
	}
	return position
}

func refuse(faults *fault.List, field string) {
	faults.Add("/"+field, "Pass the %s of an earlier result unchanged, or leave it out to start from the beginning.", field)
}

// Cut takes rows that were read with one more than the limit. If that one is there, it returns a cursor too.
func Cut[T any](list List, rows []T, limit int, position func(T) int64) (page []T, cursor string, more bool) {
	if len(rows) <= limit {
		return rows, "", false
	}
	return rows[:limit], list.Cursor(position(rows[limit-1])), true
}

// Limit returns how many items a page is to have. A limit of 0 counts as none.
func Limit(faults *fault.List, limit *int, fallback int) int {
	if limit == nil || *limit == 0 {
		return fallback
	}
	if *limit < 0 {
		faults.Add("/limit", "Use a number from 1 to %d.", MaxItems)
	}
	return min(*limit, MaxItems)
}

// Wait returns how long a call is to wait for news.
func Wait(faults *fault.List, seconds float64) time.Duration {
	if seconds < 0 {
		faults.Add("/wait", "Use a number of seconds from 0 to %d.", wire.MaxWaitSeconds)
	}
	return time.Duration(min(seconds, wire.MaxWaitSeconds) * float64(time.Second))
}
