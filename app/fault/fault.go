// Package fault is the one kind of error that callers get to see. Any other
// error is internal, and its text stays in the log.
package fault

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Code says what kind of thing went wrong. Programs rely on these names.
type Code string

// The codes.
const (
	Malformed           Code = "malformed"
	Unauthorized        Code = "unauthorized"
	Forbidden           Code = "forbidden"
	NotFound            Code = "not_found"
	MethodNotAllowed    Code = "method_not_allowed"
	Conflict            Code = "conflict"
	IdempotencyConflict Code = "idempotency_conflict"
	AlreadyAnswered     Code = "already_answered"
	Updated             Code = "updated"
	Expired             Code = "expired"
	Closed              Code = "closed"
	Full                Code = "full"
	Decided             Code = "decided"
	TooLarge            Code = "too_large"
	InvalidRequest      Code = "invalid_request"
	InvalidSchema       Code = "invalid_schema"
	AsksForSecret       Code = "asks_for_secret"
	LooksLikeSecret     Code = "looks_like_secret"
	InvalidAnswer       Code = "invalid_answer"
	UnknownField        Code = "unknown_field"
	WrongCode           Code = "wrong_code"
	Locked              Code = "locked"
	RateLimited         Code = "rate_limited"
	Unavailable         Code = "unavailable"
	Internal            Code = "internal"
)

// Codes returns them all.
func Codes() []Code {
	return []Code{
		Malformed, Unauthorized, Forbidden, NotFound, MethodNotAllowed, Conflict, IdempotencyConflict, AlreadyAnswered, Updated,
		Expired, Closed, Full, Decided, TooLarge, InvalidRequest, InvalidSchema, AsksForSecret, LooksLikeSecret, InvalidAnswer,
		UnknownField, WrongCode, Locked, RateLimited, Unavailable, Internal,
	}
}

// Status returns the HTTP status for a code.
func (c Code) Status() int {
	switch c {
	case Malformed:
		return http.StatusBadRequest
	case Unauthorized:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case MethodNotAllowed:
		return http.StatusMethodNotAllowed
	case Conflict, IdempotencyConflict, AlreadyAnswered, Updated:
		return http.StatusConflict
	case Expired, Closed, Full, Decided:
		return http.StatusGone
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case InvalidRequest, InvalidSchema, AsksForSecret, InvalidAnswer, LooksLikeSecret, UnknownField, WrongCode:
		return http.StatusUnprocessableEntity
	case Locked, RateLimited:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Error is a failure whose words are safe to show. Detail says how to mend it.
type Error struct {
	Code       Code
	Detail     string
	Fields     []Field
	RetryAfter time.Duration
	// Uncertain says that the write which failed may have been kept.
	Uncertain bool
	// Cause is for the log only.
	Cause error
}

// Field is a fault at one place in the input.
type Field struct {
	Pointer string `json:"pointer"`
	Detail  string `json:"detail"`
}

// New returns an Error.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

func (e *Error) Unwrap() error { return e.Cause }

// From returns err as an Error, which is an internal one unless err is or wraps one.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Detail: "Something went wrong in Sayso. Try again, and tell its operator if it goes on.", Cause: err}
}

// Or returns the Error that err is or wraps, and otherwise the other.
func Or(err error, other *Error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return other
}

// Is reports whether err is an Error with this code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }

// Problem is an Error as RFC 9457 writes it.
type Problem struct {
	Title  string  `json:"title"`
	Status int     `json:"status"`
	Code   Code    `json:"code"`
	Detail string  `json:"detail"`
	Errors []Field `json:"errors,omitempty"`
}

// Problem returns what a caller is told.
func (e *Error) Problem() Problem {
	return Problem{http.StatusText(e.Code.Status()), e.Code.Status(), e.Code, e.Detail, e.Fields}
}
