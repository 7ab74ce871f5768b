package listing

import (
	"fmt"
	"strings"
	"testing"
)

// sketch writes a listing with a sign before each line, edits in brackets and shown ends as $.
func sketch(l Listing) string {
	var lines []string
	for _, line := range l.Lines {
		text, done := [...]string{Plain: "", Kept: "=", Removed: "-", Added: "+", Header: "»"}[line.Kind], 0
		for _, edit := range line.Edits {
			text += line.Text[done:edit.Start] + "[" + line.Text[edit.Start:edit.End] + "]"
			done = edit.End
		}
		text += line.Text[done:]
		if line.ShowEnd {
			text += map[string]string{LF: "$", CRLF: "^M$"}[line.End]
		}
		lines = append(lines, text)
	}
	if l.AllCRLF {
		lines = append(lines, "CRLF")
	}
	if l.Overruns {
		lines = append(lines, "overruns")
	}
	return strings.Join(lines, "|")
}

func TestLinesOfAText(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "",
		"a\nb":                "a|b",
		"a\nb\n":              "a|b$",
		"a\n\n":               "a|$",
		"a\r\nb":              "a|b|CRLF",
		"a\r\nb\nc":           "a^M$|b|c",
		"a\rb\r\r\nc":         "a\rb\r|c|CRLF",
		"- milk\n+ tea":       "- milk|+ tea",
		"--- \nkey: 1\n- a":   "--- |key: 1|- a",
		"sh <<E\n@@\n-rm x":   "sh <<E|@@|-rm x",
		"@@\n-a\n+b":          "»@@|-a|+b",
		"\n@@ -1 +1 @@\n-a\n": "»|»@@ -1 +1 @@|-a$",
		"--- a\n+++ b\n@@ -1,2 +1,2 @@\n x\n-n = 1\n+n = 2\n\\ No newline":            "»--- a|»+++ b|»@@ -1,2 +1,2 @@|=x|-n = [1]|+n = [2]|»\\ No newline",
		"@@ -1 +1 @@\n-a\n+b\n--- c\n+++ d\n@@ -1 +0,0 @@\n-e":                        "»@@ -1 +1 @@|-a|+b|»--- c|»+++ d|»@@ -1 +0,0 @@|-e",
		"@@ -1 +1 @@\n--- sql\n+++ c\n@@ -5 +5,0 @@\n-e":                              "»@@ -1 +1 @@|--- sql|+++ c|»@@ -5 +5,0 @@|-e",
		"@@ -1 +1 @@\n-a\n+b\n+miscounted":                                            "»@@ -1 +1 @@|-a|+b|+miscounted|overruns",
		"diff a b\n@@ -1,9 +1,9 @@\n-a\ndiff c d\n--- c\n+++ d\n@@\n+b":               "»diff a b|»@@ -1,9 +1,9 @@|-a|»diff c d|»--- c|»+++ d|»@@|+b",
		"*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n-y\n*** End Patch": "»*** Begin Patch|»*** Add File: a|+x|»*** Update File: b|-y|»*** End Patch",
	} {
		if got := sketch(Of(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatStandsBetweenCommitsIsNoChange(t *testing.T) {
	const hunk = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"
	id := strings.Repeat("a", 40)
	for _, commit := range []string{
		"From " + id + " Mon Sep 17 00:00:00 2001\nSubject: Fix\n\n- a point\n---\n f | 2 +-\n\n" + hunk + "-- \n2.47.0\n\n",
		"commit " + id + "\nAuthor: Kim\n\n    Fix\n\n" + hunk + "\n",
	} {
		l := Of(commit + commit)
		if l.Count(Removed) != 2 || l.Count(Added) != 2 || l.Count(Kept) != 0 || l.Overruns {
			t.Errorf("got %q", sketch(l))
		}
	}
}

func TestDifferenceOfTwoTexts(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\nb\nc", "a\nx\nc", "=a|-b|+x|=c"},
		{"a", "a", "=a"},
		{"", "a\n", "+a$"},
		{"a", "a\nb", "=a|+b"},
		{"a\r\nb", "a\r\nb\r\nc", "=a|=b|+c|CRLF"},
		{"a\n", "a\nb", "=a$|+b"},
		{"a", "a\n", "-a|+a$"},
		{"a\r\nb", "a\nb", "-a^M$|+a|=b"},
		{"a\r", "a\r\nb", "-a[\r]|+a|+[b]|CRLF"},
		{"\tgo()", "    go() ", "-[\t]go()|+[    ]go()[ ]"},
		{"pay 120 EUR", "pay 1200 EUR", "-pay [120] EUR|+pay [1200] EUR"},
		{"東京へ送る", "大阪へ送る", "-[東京]へ送る|+[大阪]へ送る"},
		{"f(a, b)", "f(a,\nc, b)", "-f(a, b)|+f(a,|+[c,] b)"},
	} {
		if got := sketch(Compare(c.before, c.after)); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestManyScatteredChangesLeaveTheRestKept(t *testing.T) {
	var before, after strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&before, "same %d\nold %d\n", i, i)
		fmt.Fprintf(&after, "same %d\nnew %d\n", i, i)
	}
	if got := Compare(before.String(), after.String()).Count(Kept); got != 2000 {
		t.Errorf("%d lines are kept, want 2000", got)
	}
}
