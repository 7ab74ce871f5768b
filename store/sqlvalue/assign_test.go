package sqlvalue_test

import (
	"database/sql"
	"database/sql/driver"
	"reflect"
	"testing"
	"time"

	"sayso/store/sqlvalue"
)

func TestAssignTakesWhatFits(t *testing.T) {
	type word string
	for _, tt := range []struct {
		value        driver.Value
		target, want any
	}{
		{int64(-7), new(int), -7},
		{int64(7), new(uint32), uint32(7)},
		{int64(time.Hour), new(time.Duration), time.Hour},
		{int64(1), new(bool), true},
		{int64(0), new(true), false},
		{true, new(bool), true},
		{"a", new(word), word("a")},
		{[]byte("a"), new([]byte), []byte("a")},
		{"a", new([]byte), []byte("a")},
		{nil, new([]byte("old")), []byte(nil)},
		{int64(7), new(any), int64(7)},
		{nil, new(any("old")), nil},
		{int64(7), new(sql.Null[int64]), sql.Null[int64]{V: 7, Valid: true}},
	} {
		err := sqlvalue.Assign(tt.target, tt.value)
		got := reflect.ValueOf(tt.target).Elem().Interface()
		if err != nil || !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%#v into a %T: got %#v and %v, want %#v", tt.value, tt.target, got, err, tt.want)
		}
	}
}

func TestAssignRefusesWhatWouldChange(t *testing.T) {
	for _, tt := range []struct {
		value  driver.Value
		target any
	}{
		{nil, new(int)}, {nil, new(string)}, {nil, new(bool)},
		{int64(1) << 40, new(int32)}, {int64(-1), new(uint64)}, {1.5, new(int)},
		{"7", new(int)}, {int64(65), new(string)}, {[]byte("a"), new(string)},
	} {
		if err := sqlvalue.Assign(tt.target, tt.value); err == nil {
			t.Errorf("%#v went into a %T", tt.value, tt.target)
		}
	}
}
