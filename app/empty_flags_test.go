package app_test

import (
	"slices"
	"strings"
	"testing"

	"sayso/app/wire"
)

func TestAnEmptyValueOfAnyFlagIsAnError(t *testing.T) {
	s := start(t)
	clears := []string{"--owner", "--webhook-url", "--allow-recipients", "--min-retention"}
	tried := 0
	for command, flags := range commandFlags(t) {
		usage := strings.Fields(command)
		if command == "" || command == "completion" { // these only print their help
			continue
		}
		_, line, _ := strings.Cut(s.shell().prints(append(usage, "--help")...), "Usage:\n")
		line = line[:strings.IndexAny(line, "[\n")]
		line, _, _ = strings.Cut(line, " --")
		exit := 1
		if command == "hook" { // at any other code, its client would run the call
			exit = 2
		}
		args := strings.Fields(line)[1:] // its placeholders do as arguments
		for flag := range strings.FieldsSeq(flags) {
			if command == "keys update" && slices.Contains(clears, flag) {
				continue
			}
			_, complaint := s.shell().exits(exit, append(args, flag+"=")...)
			contains(t, complaint, strings.TrimPrefix(flag, "--"))
			tried++
		}
	}
	if tried < 200 {
		t.Errorf("tried only %d flags", tried)
	}

	contains(t, s.shell().complains("ask", "Deploy?", "--approval", "--url", ""), "--url is empty")
	contains(t, s.shell().complains("ask", "Deploy?", "--to", "Kim", "--to", " "), "--to is empty")
	contains(t, s.shell().complains("keys", "create", "new", "--allow-recipients", ","), "--allow-recipients is empty")
	contains(t, s.shell().complains("verify", "f", "--approver", kim, "--approver", ""), "--approver is empty")
	contains(t, s.shell().complains("requests", "export", "req_1", "-o", ""), "--output is empty")
	equal(t, len(must(s.Search.List(t.Context(), operator, wire.ListInput{}))(t).Requests), 0)

	s.shell().prints("keys", "update", "bot", "--owner", kim, "--allow-recipients", kim)
	for _, blank := range []string{",", " ", " , "} {
		contains(t, s.shell().complains("keys", "update", "bot", "--allow-recipients", blank), "--allow-recipients is empty")
	}
	contains(t, s.shell().prints("keys", "update", "bot", "--owner", ""), kim) // the list is still there
	lacks(t, s.shell().prints("keys", "update", "bot", "--owner", "", "--allow-recipients", ""), kim)
}
