package cli

import (
	"errors"
	"strings"

	"sayso/app/fault"
	"sayso/render/jsontree"
)

// exitWith says what went wrong, and returns the exit code.
func (p *program) exitWith(err error) int {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if e, ok := errors.AsType[*fault.Error](err); ok && len(e.Fields) > 0 && e.Fields[0].Pointer != "" {
		for _, field := range e.Fields {
			p.tell("sayso: %s: %s", flagOf(field.Pointer), field.Detail)
		}
	} else if ok && e.Code == fault.Unavailable && e.RetryAfter > 0 && e.Cause != nil {
		p.tell("sayso: %v (%v)", e, e.Cause)
	} else {
		p.tell("sayso: %v", err)
	}
	return 1
}

// flagOf names a place in an operation's input as the user gave it.
func flagOf(pointer string) string {
	path, isPointer := strings.CutPrefix(strings.TrimPrefix(pointer, "/approval"), "/")
	field, within, _ := strings.Cut(path, "/")
	flag, renamed := map[string]string{
		"title": "TITLE", "requestId": "ID", "audience": "--to", "expiresIn": "--expires-in", "recipientIds": "--recipient",
		"stagePolicies": "--policy", "sendEmail": "--to", "idempotencyKey": "--idempotency-key",
	}[field]
	switch {
	case !isPointer:
		return pointer
	case renamed:
		return flag
	case within != "":
		return "--" + field + ", at /" + within
	}
	return "--" + field
}

// blameFlag has an error's faults at and below a pointer name the flag that gave that part of the input.
func blameFlag(err error, pointer, flag string) {
	fields := fault.From(err).Fields
	for i, field := range fields {
		if jsontree.Within(field.Pointer, pointer) {
			fields[i].Pointer = flag
		}
	}
}
