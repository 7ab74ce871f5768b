package keyring

import (
	"crypto/rand"
	"strconv"
	"strings"
	"time"
)

// StampLength is the length of a Stamp, from 2004 until the year 3084.
const StampLength = 9

// idLength is how many characters follow a prefix and its underscore.
const idLength = 26

// NewID returns a prefix and 130 random bits.
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }

// NewOrderedID is as long as a NewID, but is a Stamp and 85 random bits. It names a row, and is no secret.
func NewOrderedID(prefix string, now time.Time) string {
	return prefix + "_" + Stamp(now) + strings.ToLower(rand.Text()[StampLength:])
}

// Stamp sorts by time. An index of values that begin with one grows at its end and is purged from its
// start, many rows to a page. With random values each row would rewrite a page of its own.
func Stamp(now time.Time) string { return strconv.FormatInt(now.UnixMilli(), 32) }
