package store

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// smallTables stay small however many requests and responses there are.
var smallTables = []string{"site", "keys", "clock_jumps", "stagings", "epochs", "sqlite_master", "sqlite_sequence"}

// subqueries are the names of those that have a LIMIT or few rows. Their own steps are checked.
var subqueries = []string{"counted", "few", "latest", "least", "states"}

// knownScans are the steps that look like a scan and end early, by function, with why they do.
var knownScans = map[string]string{
	"NewestAbsences: SCAN absences":                                           "every row counts toward the page",
	"DeleteAbsences: SCAN absences":                                           "as for BeginEpoch",
	"DeleteSignIns: SCAN sign_ins":                                            "it signs everyone out",
	"Unanswered: USE TEMP B-TREE FOR ORDER BY":                                "it sorts one person's open requests",
	"Dealt: SCAN d":                                                           "it is no table, but one person's requests",
	"Dealt: USE TEMP B-TREE FOR ORDER BY":                                     "it sorts those",
	"AuditEntriesAfter: SEARCH a USING INTEGER PRIMARY KEY (rowid>?)":         "every row counts toward the page",
	"Reports: SEARCH reports USING INTEGER PRIMARY KEY (rowid<?)":             "every row counts toward the page",
	"Candidates: SEARCH requests USING INTEGER PRIMARY KEY (rowid<?)":         "the caller has a budget",
	"OpenResponsesWith: SEARCH responses USING INTEGER PRIMARY KEY (rowid>?)": "it asks whether there is one row",
	"ActivitySince: SEARCH events USING INTEGER PRIMARY KEY (rowid>?)":        "it counts what is new since the metrics were last read",
	"NextToDelete: SCAN requests USING INDEX requests_by_deletion":            "only the first row is read",
	"OpenDraftVersionsAfter: SEARCH v USING INTEGER PRIMARY KEY (rowid>?)":    "a search for a person reads them all, a few at a time",
	"TrimClients: SCAN oauth_clients USING INDEX oauth_clients_ungranted":     "it is what keeps those few",
	"BeginEpoch: SCAN requests USING INDEX requests_open":                     "only a restore does it, before anything is served",
	"DeleteSignInsAndGrants: SCAN oauth_grants":                               "as for BeginEpoch",
	"FileCountsFrom: SCAN files USING INDEX files_waiting_by_request":         "that index has only the unsent files, of which each link has a limit",
	"LoseTrackOfGateCalls: SCAN gate_calls":                                   "as for BeginEpoch",
	"GateCallsThatMayRun: SCAN gate_calls USING INDEX gate_calls_held":        "only the start of a server does it",
	"RecentGateCalls: USE TEMP B-TREE FOR ORDER BY":                           "it sorts two short lists",
	"GateCounts: SCAN gate_counts":                                            "each gate has counts of a limited number of tools",
	"Groups: SCAN address_groups":                                             "the operator has a few",
	"SetGroups: SCAN address_groups":                                          "as for Groups",
	"WaitingLanes: SCAN lanes":                                                "it is no table, but a row for each lane",
	"Outage: USE TEMP B-TREE FOR ORDER BY":                                    "it sorts the jobs that it has counted",
	"hasJobs: SCAN tries":                                                     "as for newestJobs",
	"newestJobs: SCAN tries":                                                  "it is no table, but the numbers of attempts",
	"newestJobs: USE TEMP B-TREE FOR ORDER BY":                                "it sorts the last few rows of each part of the index",
}

// TestNoStatementScansATable asks SQLite for the plan of every statement in this package's source, so a new one is checked too.
func TestNoStatementScansATable(t *testing.T) {
	db, statements := open(t, t.TempDir()), statementsInSource(t)
	if len(statements) < 100 {
		t.Fatalf("found only %d statements", len(statements))
	}
	seen := map[string]bool{}
	for _, s := range statements {
		for _, step := range scans(t, db, s.sql) {
			step = s.function + ": " + step
			seen[step] = true
			if knownScans[step] == "" {
				t.Errorf("%s in\n%s", step, s.sql)
			}
		}
	}
	for step := range knownScans {
		if !seen[step] {
			t.Errorf("take this out of knownScans, as it is in no plan: %s", step)
		}
	}
}

// The one known scan of Candidates must not hide that its other variants have lost their indexes.
func TestOnlyTheListOfAllWalksTheRequests(t *testing.T) {
	db := open(t, t.TempDir())
	for _, s := range statementsInSource(t) {
		if s.function == "Candidates" && strings.Contains(s.sql, "WHERE key_seq") && scans(t, db, s.sql) != nil {
			t.Errorf("no index serves\n%s", s.sql)
		}
	}
}

func TestAScanIsNoticed(t *testing.T) {
	db := open(t, t.TempDir())
	for _, sql := range []string{
		`SELECT 1 FROM responses WHERE id = ?`,
		`SELECT 1 FROM responses WHERE seq < ? AND decision = ? ORDER BY seq DESC LIMIT 1`,
		`SELECT 1 FROM responses WHERE request_seq = ? ORDER BY submitted_at LIMIT 1`,
	} {
		if scans(t, db, sql) == nil {
			t.Errorf("nothing was found in %s", sql)
		}
	}
}

type planStep struct{ detail string }

func (p *planStep) fields() []any { return []any{new(int), new(int), new(int), &p.detail} }

// scans returns the steps of a plan whose work may grow with a table: a scan, an index
// made on the spot, a sort for the sake of a few rows, or a walk along the table from some row on.
func scans(t *testing.T, db *DB, sql string) (found []string) {
	t.Helper()
	var steps []planStep
	err := db.Write(t.Context(), func(tx *Tx) (err error) {
		steps, err = all[planStep](tx, "EXPLAIN QUERY PLAN "+sql, make([]any, parameters(sql))...)
		return err
	})
	if err != nil {
		t.Errorf("%v in\n%s", err, sql)
	}
	walk := regexp.MustCompile(`^SCAN (\w+)|^SEARCH (\w+) .*(?:AUTOMATIC|\(rowid[<>]\?\)$)`)
	for _, step := range steps {
		table := walk.FindStringSubmatch(step.detail)
		switch {
		case regexp.MustCompile(`VIRTUAL TABLE|CONSTANT ROW|VALUES CLAUSE`).MatchString(step.detail):
		case table != nil && !slices.Contains(slices.Concat(smallTables, subqueries), table[1]+table[2]), strings.Contains(step.detail, "TEMP B-TREE") && strings.Contains(sql, "LIMIT"):
			found = append(found, step.detail)
		}
	}
	return found
}

func parameters(sql string) (count int) {
	for _, p := range regexp.MustCompile(`\?(\d*)`).FindAllStringSubmatch(sql, -1) {
		if n, err := strconv.Atoi(p[1]); err == nil {
			count = max(count, n)
		} else {
			count++
		}
	}
	return count
}

// ownDialect begins the names of the files whose statements are for one kind of database.
var ownDialect = []string{"sqlite", "postgres", "copy"}

type statement struct{ function, sql string }

// statementsInSource returns the SQL among the arguments of calls.
func statementsInSource(t *testing.T) (statements []statement) {
	t.Helper()
	paths, _ := filepath.Glob("*.go")
	constants := texts{}
	var functions []*ast.FuncDecl
	for _, path := range slices.DeleteFunc(paths, func(path string) bool {
		hasOwnDialect := slices.ContainsFunc(ownDialect, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
		return strings.HasSuffix(path, "_test.go") || hasOwnDialect && path != "sqlite_newest_jobs.go" // which reads a table that grows
	}) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				functions = append(functions, function)
			} else {
				constants.collect(declaration)
			}
		}
	}
	isSQL := regexp.MustCompile(`^(SELECT|INSERT|UPDATE|DELETE|WITH) `)
	for _, function := range functions {
		names := texts{}
		for name, values := range constants {
			names[name] = slices.Clone(values)
		}
		names.collect(function)
		for node := range ast.Preorder(function) {
			call, _ := node.(*ast.CallExpr)
			for i := 0; call != nil && i < len(call.Args); i++ {
				for _, text := range names.values(call.Args[i]) {
					if isSQL.MatchString(text) {
						statements = append(statements, statement{function.Name.Name, text})
					}
				}
			}
		}
	}
	return statements
}

// texts holds all that is assigned to each name, so that each variant of a statement is found.
type texts map[string][]ast.Expr

func (names texts) collect(within ast.Node) {
	for node := range ast.Preorder(within) {
		switch n := node.(type) {
		case *ast.ValueSpec:
			for i, value := range n.Values {
				names[n.Names[i].Name] = append(names[n.Names[i].Name], value)
			}
		case *ast.AssignStmt:
			for i, value := range n.Rhs {
				if name, ok := n.Lhs[i].(*ast.Ident); ok {
					names[name.Name] = append(names[name.Name], value)
				}
			}
		}
	}
}

// values returns what an expression may be. A part that cannot be told is left
// as a mark, which makes a statement fail rather than go unchecked.
func (names texts) values(e ast.Expr) (values []string) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return []string{text}
	case *ast.Ident:
		assigned := names[e.Name]
		delete(names, e.Name) // it may be made from itself
		for _, value := range assigned {
			values = append(values, names.values(value)...)
		}
		names[e.Name] = assigned
	case *ast.BinaryExpr:
		for _, left := range names.values(e.X) {
			for _, right := range names.values(e.Y) {
				values = append(values, left+right)
			}
		}
	}
	if values == nil {
		return []string{"{unknown}"}
	}
	return values
}
