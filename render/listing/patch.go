package listing

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The lines that open and direct a patch in the format of the apply_patch tool.
const (
	beginPatch = "*** Begin Patch"
	directive  = "*** "
)

// signature is the line with which git format-patch ends a commit.
const signature = "-- "

var (
	// partStart matches the line with which diff, git and svn begin a file or a commit.
	partStart  = regexp.MustCompile(`^(diff |Index: |From [0-9a-f]{40} |commit [0-9a-f]{40})`)
	patchStart = regexp.MustCompile(`^(--- |@@)|` + partStart.String())
	hunkCounts = regexp.MustCompile(`^@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@`)

	signs = map[string]Kind{" ": Kept, "-": Removed, "+": Added}
)

// isPatch is true of a text that is a patch from its first line on. A script that only contains one is not:
// it would look as if its commands were a patch's headers.
func isPatch(lines []Line) bool {
	first := slices.IndexFunc(lines, func(l Line) bool { return l.Text != "" })
	if first < 0 {
		return false
	}
	return lines[first].Text == beginPatch || patchStart.MatchString(lines[first].Text) && slices.ContainsFunc(lines, startsHunk)
}

func startsHunk(l Line) bool { return l.Text == "@@" || strings.HasPrefix(l.Text, "@@ ") }

// readPatch gives each line its kind, and takes the signs off. It reports whether a hunk has more lines than its header counts.
// Parsers of patches drop what they do not understand, and refuse the wrong counts that models write.
func readPatch(lines []Line) (overruns bool) {
	inHunk, counted, owed := false, false, 0
	for i, line := range lines {
		sign := line.Text[:min(1, len(line.Text))]
		kind, signed := signs[sign]
		lines[i].Kind = Header
		switch {
		case startsHunk(line):
			owed = linesPromised(line.Text)
			inHunk, counted = true, hunkCounts.MatchString(line.Text)
		case strings.HasPrefix(line.Text, directive):
			inHunk, owed = true, 0
		case partStart.MatchString(line.Text), owed <= 0 && startsFile(lines[i:]), owed <= 0 && counted && line.Text == signature:
			inHunk = false
		case inHunk && signed:
			lines[i].Kind, lines[i].Text = kind, line.Text[1:]
			overruns = overruns || counted && owed <= 0
			owed--
			if kind == Kept {
				owed--
			}
		case line.Text == "": // a kept empty line whose space an editor has trimmed
			owed -= 2
		}
	}
	return overruns
}

// linesPromised returns the sum of a hunk's old and new lines, or 0 if its header does not say.
func linesPromised(header string) int {
	counts := hunkCounts.FindStringSubmatch(header)
	if counts == nil {
		return 0
	}
	before, _ := strconv.Atoi(cmp.Or(counts[1], "1")) // the pattern lets only digits through
	after, _ := strconv.Atoi(cmp.Or(counts[2], "1"))
	return before + after
}

func startsFile(lines []Line) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0].Text, "--- ") && strings.HasPrefix(lines[1].Text, "+++ ") && startsHunk(lines[2])
}
