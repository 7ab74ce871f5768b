package store

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Statements are written in the SQL that both databases know, but for what this file translates, and the methods of a session.

// indexHint holds SQLite to an index. PostgreSQL chooses by its statistics.
var indexHint = regexp.MustCompile(`INDEXED BY \w+|NOT INDEXED`)

var postgresWords = strings.NewReplacer(
	"sqlite_sequence", "last_seqs",
	"LIMIT -1", "LIMIT ALL",
	"random()", "CAST(random() * 9e18 AS bigint)",
)

var parameter = regexp.MustCompile(`\?\d*`)

// inPostgres translates a statement.
func inPostgres(query string) string {
	highest := 0
	query = parameter.ReplaceAllStringFunc(query, func(mark string) string {
		number, err := strconv.Atoi(mark[1:])
		if err != nil { // a bare one follows the highest so far
			number = highest + 1
		}
		highest = max(highest, number)
		return "$" + strconv.Itoa(number)
	})
	query = indexHint.ReplaceAllString(query, "")
	return postgresWords.Replace(query)
}

var insertHead = regexp.MustCompile(`^INSERT INTO (\w+)\s+\(([^)]*)\)\s+(VALUES \(|SELECT )`)

// withSeq has a translated INSERT take the row's seq from a parameter, where SQLite picks it by itself.
func withSeq(insert string, parameter int) (table, query string) {
	head := insertHead.FindStringSubmatch(insert)
	table, columns, values := head[1], head[2], head[3]
	return table, fmt.Sprintf("INSERT INTO %s (seq, %s) %s$%d, %s", table, columns, values, parameter, insert[len(head[0]):])
}
