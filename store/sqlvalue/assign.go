// Package sqlvalue puts what a database has returned into Go variables, by the same rules for SQLite and PostgreSQL.
// database/sql does this only for rows of its own, and the store talks to both drivers directly.
package sqlvalue

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
)

// Assign stores a column's value where target points. It refuses one of another kind, or out of range.
func Assign(target any, value driver.Value) error {
	if scanner, ok := target.(sql.Scanner); ok {
		return scanner.Scan(value)
	}
	to := reflect.ValueOf(target).Elem()
	number, isNumber := value.(int64)
	text, isText := value.(string)
	switch {
	case isNumber && to.CanInt() && !to.OverflowInt(number):
		to.SetInt(number)
	case isNumber && to.CanUint() && number >= 0 && !to.OverflowUint(uint64(number)):
		to.SetUint(uint64(number))
	case isNumber && to.Kind() == reflect.Bool: // SQLite has no other truth values
		to.SetBool(number != 0)
	case isText && to.Type() == reflect.TypeFor[[]byte]():
		to.SetBytes([]byte(text))
	case value == nil && (to.Kind() == reflect.Slice || to.Kind() == reflect.Interface):
		to.SetZero()
	case value != nil && (to.Kind() == reflect.TypeOf(value).Kind() || to.Kind() == reflect.Interface):
		to.Set(reflect.ValueOf(value).Convert(to.Type()))
	default:
		return fmt.Errorf("a %T does not fit a %s", value, to.Type())
	}
	return nil
}
