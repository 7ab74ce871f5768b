package condition

import (
	"strings"
	"testing"

	"sayso/render/jsontree"
)

func evaluate(t testing.TB, source, arguments string) string {
	t.Helper()
	c, err := Compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	args, fault := jsontree.Parse([]byte(arguments))
	if fault != nil {
		t.Fatalf("%s: %v", arguments, fault)
	}
	holds, err := c.Holds(NewFacts("bot", "refund", jsontree.Stored(`{"readOnlyHint":true}`), args))
	switch {
	case err != nil && holds:
		t.Fatalf("%s holds of %s, and fails: %v", source, arguments, err)
	case err != nil:
		return "fails"
	case holds:
		return "true"
	}
	return "false"
}

func TestAConditionIsExactOrFails(t *testing.T) {
	for source, cases := range map[string]map[string]string{
		`args.amount <= 50`: {
			`{"amount":50}`: "true", `{"amount":5e1}`: "true", `{"amount":49.99}`: "true", `{"amount":50.01}`: "false", `{"amount":-3}`: "true",
			`{"amount":50.000000000000000001}`: "fails", `{"amount":1e-400}`: "fails", `{"amount":1e400}`: "fails", `{"amount":18446744073709551617}`: "fails",
			`{}`: "fails", `{"amount":"5"}`: "fails", `{"amount":null}`: "fails", `{"amount":[1]}`: "fails", `{"amount":true}`: "fails", `{"Amount":1}`: "fails",
		},
		`0 < args.n < 3`:              {`{"n":2}`: "true", `{"n":3}`: "false", `{"n":"2"}`: "fails"},
		`(args.a ?? args.b ?? 0) < 5`: {`{}`: "true", `{"b":9}`: "false", `{"B":9}`: "fails"},
		`len(tool.name) + len(key) == 9 and "readOnlyHint" in tool.annotations`: {`{}`: "true"},
		`args.env in {"dev": 1}`:                          {`{"env":"dev"}`: "true", `{"env":"prod"}`: "false", `{"env":["dev"]}`: "fails"},
		`args.env != "prod"`:                              {`{"env":"dev"}`: "true", `{"env":"prod"}`: "false", `{}`: "fails", `{"env":["prod"]}`: "fails", `{"env":null}`: "fails", `{"env":5}`: "fails"},
		`args.n == 2`:                                     {`{"n":2.0}`: "true", `{"n":2.5}`: "false", `{"n":2.0000000000000000001}`: "fails"},
		`args.id != 9007199254740992`:                     {`{"id":9007199254740991}`: "true", `{"id":9007199254740992}`: "false", `{"id":9007199254740993}`: "fails"},
		`args.n % 1e3 == 0 and args.a[1.0] == 010`:        {`{"n":2000,"a":[0,10]}`: "true", `{"n":-0.0,"a":[0,8]}`: "false"},
		`-.5 < args.n < 0.30000000000000004`:              {`{"n":0.3}`: "true", `{"n":0.30000000000000004}`: "false", `{"n":-0.5}`: "false"},
		"args.sql matches `(?i)\\bdrop\\b`":               {`{"sql":"DROP TABLE a"}`: "true", `{"sql":"dropped"}`: "false"},
		`args.p in ["C:\\temp", "é//\t/*", "\U0001F600"]`: {`{"p":"C:\\temp"}`: "true", `{"p":"é//\t/*"}`: "true", `{"p":"\ud83d\ude00"}`: "true"},
		strings.Repeat("!", mostTokens-1) + "true":        {`{}`: "false"},
		`args.env not in ["prod", "live"]`:                {`{"env":"dev"}`: "true", `{"env":"live"}`: "false", `{"env":["prod"]}`: "fails", `{"env":null}`: "fails"},
		`"admin" not in args.roles`:                       {`{"roles":["a"]}`: "true", `{"roles":[["admin"]]}`: "fails", `{"roles":"admin"}`: "fails", `{"roles":null}`: "fails", `{"roles":{"0":"admin"}}`: "fails"},
		`"force" not in keys(args.options)`:               {`{"options":{}}`: "true", `{"options":{"force":1}}`: "false", `{"options":{"Force":1}}`: "fails", `{"options":["force"]}`: "fails"},
		`args.amount <= args.limit`:                       {`{"amount":9,"limit":50}`: "true", `{"amount":"1000","limit":"50"}`: "fails"},
		`args.day >= "2027-01-01"`:                        {`{"day":"2027-03-01"}`: "true", `{"day":2028}`: "fails"},
		`0 < args.order.amount <= 50`:                     {`{"order":{"amount":50}}`: "true", `{"order":{"amount":-1}}`: "false", `{"order":{}}`: "fails"},
		`-9 < sum(args.rows, .n * 2) <= 50`:               {`{"rows":[{"n":25}]}`: "true", `{"rows":[{"n":26}]}`: "false"},
		`len(lower(args.text)) < 3 and len(args) == 1`:    {`{"text":"ab"}`: "true", `{"text":"abc"}`: "false", `{"text":["a"]}`: "fails"},
		`"force" not in args`:                             {`{}`: "true", `{"force":false}`: "false", `{"FORCE":true}`: "fails"},
		`not args.force`:                                  {`{"force":false}`: "true", `{"force":null}`: "fails", `{"force":0}`: "fails", `{}`: "fails"},
		`not (args.a or args.b)`:                          {`{"a":false,"b":false}`: "true", `{"a":null,"b":false}`: "fails", `{"a":false,"b":null}`: "fails", `{"a":false,"b":""}`: "fails"},
		`not (args.a and args.b)`:                         {`{"a":true,"b":false}`: "true", `{"a":null,"b":true}`: "fails", `{"a":true,"b":null}`: "fails"},
		`args.a ? false : true`:                           {`{"a":false}`: "true", `{"a":null}`: "fails"},
		`args.ok`:                                         {`{"ok":true}`: "true", `{"ok":"true"}`: "fails", `{"ok":null}`: "fails"},
		`not (args.options.force ?? false)`: {
			`{}`: "true", `{"options":{}}`: "true", `{"options":{"force":true}}`: "false", `{"options":{"Force":true}}`: "fails", `{"options":"force"}`: "fails",
		},
		`args?.cc == nil`:                      {`{}`: "true", `{"cc":"a"}`: "false", `{"CC":"a"}`: "fails"},
		`not (args.sql contains "DROP")`:       {`{"sql":"SELECT"}`: "true", `{"sql":null}`: "fails", `{"sql":["DROP"]}`: "fails"},
		`args.sql not matches "(?i)drop"`:      {`{"sql":"SELECT"}`: "true", `{"sql":"Drop"}`: "false", `{"sql":null}`: "fails"},
		`not hasPrefix(lower(args.p), "/etc")`: {`{"p":"/tmp"}`: "true", `{"p":null}`: "fails", `{"p":1}`: "fails"},
		`not hasSuffix(args.p, ".env")`:        {`{"p":"a"}`: "true", `{"p":null}`: "fails"},
		`split(args.command, " ")[0] == "ls"`:  {`{"command":"ls -l"}`: "true", `{"command":"rm"}`: "false"},
		`args.argv[-1] == "b"`:                 {`{"argv":["a","b"]}`: "true", `{"argv":[]}`: "fails", `{"argv":"ab"}`: "fails"},
		`len(args.ids) < 3`:                    {`{"ids":[1]}`: "true", `{"ids":null}`: "fails", `{"ids":7}`: "fails", `{"ids":"*"}`: "fails", `{"ids":{"$ne":null}}`: "fails"},
		`abs(args.n) < 3`:                      {`{"n":-2}`: "true", `{"n":null}`: "fails", `{"n":1e300}`: "fails"},
		`all(keys(args), # in ["a", "b"])`:     {`{"a":1}`: "true", `{"c":1}`: "false"},
		`all(args.to, # endsWith "@acme.com")`: {`{"to":["a@acme.com"]}`: "true", `{"to":["a@b.com"]}`: "false", `{"to":""}`: "fails", `{"to":{}}`: "fails", `{"to":[null]}`: "fails"},
		`none(args.rows, .drop)`:               {`{"rows":[{"drop":false}]}`: "true", `{"rows":[{}]}`: "fails", `{"rows":[{"drop":null}]}`: "fails"},
		`args.count * args.price <= 50`: {
			`{"count":3,"price":0.1}`: "true", `{"count":4294967296,"price":4294967296}`: "fails", `{"count":"1","price":1}`: "fails",
		},
		`args.a + args.b <= 0.3`:                                                   {`{"a":0.1,"b":0.2}`: "true", `{"a":0.3,"b":1e-30}`: "fails"},
		`args.a / args.b < 4`:                                                      {`{"a":10,"b":4}`: "true", `{"a":10,"b":3}`: "fails", `{"a":-1,"b":0}`: "fails"},
		`sum(args.rows, .amount) <= 0.3`:                                           {`{"rows":[{"amount":0.1},{"amount":0.2}]}`: "true", `{"rows":[{"amount":0.1},{}]}`: "fails"},
		`sum(args.amounts) < 5`:                                                    {`{"amounts":[]}`: "true", `{"amounts":[2,3]}`: "false", `{"amounts":[9007199254740992,1]}`: "fails"},
		`let k = keys(args); "force" not in k`:                                     {`{"a":1}`: "true", `{"force":1}`: "false", `{"Force":1}`: "fails"},
		`"force" not in (let k = keys(args); k)`:                                   {`{"a":1}`: "true", `{"Force":1}`: "fails"},
		`"force" not in (args.on ? keys(args.a) : keys(args))`:                     {`{"on":true,"a":{}}`: "true", `{"on":true,"a":{"Force":1}}`: "fails"},
		`"force" not in (args?.a == nil ? [] : keys(args.a))`:                      {`{}`: "true", `{"a":{"force":1}}`: "false", `{"a":{"Force":1}}`: "fails"},
		`"force" not in (args.names ?? keys(args))`:                                {`{"names":["Force"]}`: "true", `{"force":1}`: "false", `{"Force":1}`: "fails"},
		`none(map(args.rows, keys(#)), "force" in #)`:                              {`{"rows":[{"a":1}]}`: "true", `{"rows":[{"force":1}]}`: "false", `{"rows":[{"Force":1}]}`: "fails"},
		`args.name in keys(args)`:                                                  {`{"name":"name"}`: "true", `{"name":"a"}`: "false", `{"name":0}`: "fails"},
		`len(keys(args)) == 2 and keys(args)[-1] == "b"`:                           {`{"b":1,"a":1}`: "true", `{"b":1}`: "false"},
		`let f = args.force; f or args.recursive`:                                  {`{"force":false,"recursive":true}`: "true", `{"recursive":true}`: "fails"},
		`"prod" in [args.from, args.to]`:                                           {`{"from":1,"to":"prod"}`: "true", `{"to":"prod"}`: "fails"},
		`"force" in keys(args.options ?? {})`:                                      {`{"options":{"force":1}}`: "true", `{}`: "false"},
		`len(lower(args.text ?? "")) > 3`:                                          {`{"text":"abcd"}`: "true", `{}`: "false"},
		`not args.a ?? false and (args.n < 1) == args.b`:                           {`{"n":0,"b":true}`: "true", `{"a":true,"n":0,"b":true}`: "false"},
		`args.a ?: args.b ? false : args.c ? true : false`:                         {`{"a":true}`: "true", `{"a":false,"b":true}`: "false", `{"a":false,"b":false,"c":true}`: "true"},
		`args.force or args.recursive`:                                             {`{"recursive":true}`: "true", `{"force":true}`: "true", `{"force":null,"recursive":true}`: "true", `{"recursive":false}`: "fails", `{}`: "fails"},
		`args.force and args.env == "prod"`:                                        {`{"env":"dev"}`: "false", `{"force":false}`: "false", `{"env":"prod"}`: "fails", `{"force":true}`: "fails"},
		`any(args.paths, # startsWith "/etc")`:                                     {`{"paths":[null,"/etc/a"]}`: "true", `{"paths":["/etc/a",null]}`: "true", `{"paths":[null,"/tmp"]}`: "fails", `{"paths":[]}`: "false"},
		`all(args.rows, .ok)`:                                                      {`{"rows":[{},{"ok":false}]}`: "false", `{"rows":[{},{"ok":true}]}`: "fails", `{"rows":[{"ok":true},{"ok":1}]}`: "fails", `{"rows":[]}`: "true"},
		`none(args.flags, #)`:                                                      {`{"flags":[0,true]}`: "false", `{"flags":[0,false]}`: "fails", `{"flags":[]}`: "true"},
		`len(filter(args.flags, #)) > 0`:                                           {`{"flags":[0,true]}`: "fails", `{"flags":[]}`: "false"},
		`let n = args.n; n > 1`:                                                    {`{"n":2}`: "true", `{}`: "fails"},
		`key == "bot" and tool.name == "refund" and tool.annotations.readOnlyHint`: {`{}`: "true"},
		`args.to | filter(# != "") | map(upper(#)) | any(# == "A")`:                {`{"to":["","a"]}`: "true", `{"to":["b"]}`: "false", `{"to":[1]}`: "fails"},
		`if args.n > 9 { false } else if args.n > 1 { true } else { args.ok }`:     {`{"n":10}`: "false", `{"n":2}`: "true", `{"n":0}`: "fails"},
		`args.n % 2 == 1 and args.n < 0x10 + 1_0`:                                  {`{"n":25}`: "true", `{"n":27}`: "false", `{"n":2.5}`: "fails"},
		`count(args.flags) == 1 and one(args.flags, {# and #index == 1})`:          {`{"flags":[false,true]}`: "true", `{"flags":[true]}`: "false", `{"flags":[false,1]}`: "fails"},
		`any(args.rows, all(.cells, # > 0) and .ok)`:                               {`{"rows":[{"cells":[1],"ok":true},{}]}`: "true", `{"rows":[{"cells":[0]}]}`: "false"},
		`trim(args.a) + trim(args.b, "/") == trimSuffix("xy.", ".")`:               {`{"a":"\u00a0x\n","b":"/y/"}`: "true", `{"a":"x","b":" y"}`: "false"},
		`values(args)[0] == 1 and split("a b c", " ", 2)[1] == "b c"`:              {`{"b":2,"a":1}`: "true"},
		`args.a + args.b == "xy"`:                                                  {`{"a":"x","b":"y"}`: "true", `{"a":"x","b":1}`: "fails", `{"a":1,"b":1}`: "fails"},
		`args.text matches args.matches`:                                           {`{"text":"ab","matches":"^a"}`: "true", `{"text":"ab","matches":"("}`: "fails"},
		`len(map(args.a, map(args.a, 0))) > 0`:                                     {`{"a":[0]}`: "true", `{"a":[0` + strings.Repeat(",0", 1000) + `]}`: "fails"},
		`not tool.annotations.destructiveHint`:                                     {`{}`: "fails"},

		`args.p in ["CORP\\root", "D:\\2027", "a\r\n", "\n\\a", "\u000aBcc", "\x00"]`: {`{"p":"CORP\\root"}`: "true", `{"p":"\nBcc"}`: "true", `{"p":"\u0000"}`: "true"},
		"args.p == `src\\tests\\2027`": {`{"p":"src\\tests\\2027"}`: "true"},

		"args.p matches `^C:\\\\temp` or args.p matches `(?i:\\bto:\\s)`": {`{"p":"C:\\temp"}`: "true", `{"p":"To: a"}`: "true", `{"p":"C:"}`: "false"},

		`(args.a ?? args?.b) == nil and (args.c ?? nil) == nil`: {`{}`: "true", `{"b":1}`: "false", `{"c":1}`: "false"},

		"args.p matches `^v:\\d+$` or args.p matches `[\\n]Bcc:` or args.p matches `^CORP\\\\root`": {
			`{"p":"v:12"}`: "true", `{"p":"a\nBcc:"}`: "true", `{"p":"CORP\\root"}`: "true", `{"p":"Bcc:"}`: "false",
		},

		"args.p matches `^[ \\ta-z]+$`": {`{"p":"a\tb"}`: "true", `{"p":"a\\b"}`: "false"},

		`args.n <= 2000 - 10 and 2048/8 == 256 and 2000-100 == 1900`: {`{"n":1990}`: "true", `{"n":1991}`: "false"},
		`(args.o ?? {}).x == 1`:    {`{"o":{"x":1}}`: "true", `{}`: "fails", `{"o":[1]}`: "fails"},
		`(args.o ?? {})?.x == nil`: {`{"o":{"x":1}}`: "false", `{}`: "true", `{"o":{"X":1}}`: "fails"},

		`let fee = 1; args.a-args.b-fee == args.c-abs(1) and args.d-fee == args.e-1`: {`{"a":5,"b":2,"c":3,"d":1,"e":1}`: "true"},
		`args["dry-run"] ?? false`: {`{"dry-run":true}`: "true", `{}`: "false", `{"Dry-Run":true}`: "fails"},
	} {
		for arguments, want := range cases {
			if got := evaluate(t, source, arguments); got != want {
				t.Errorf("%s of %s: %s, want %s", source, arguments, got, want)
			}
		}
	}
}

func TestDatesAndTimesAreOrderedByWhatTheyMean(t *testing.T) {
	for source, cases := range map[string]map[string]string{
		`args.at < "2027-01-01"`: {
			"2026-12-31": "true", "2027-01-01": "false", "2026-12": "true", "2026-12-31 23:59": "true",
			"2026-12-31T23:00:00-05:00": "true", "2027-01-01T00:30:00+01:00": "false",
			"12/31/2030": "fails", "": "fails", "1 year from now": "fails", "2026-99-01": "fails", "10000-01-01": "fails", "09:30": "fails",
		},
		`"2027-01-01T00:00:00+01:00" <= args.at`: {
			"2026-12-31T23:00:00Z": "true", "2026-12-31T22:59:59.999Z": "false", "2026-12-31T18:00-05:00": "true", "2027-01-01T07:00:00+09:00": "false",
			"2027-01-01": "true", "2026-12-31T23:30:00": "false", "yesterday": "fails",
		},
		`"09:00" <= args.at <= "17:00"`: {
			"09:00": "true", "9:30": "true", "17:00:00": "true", "17:00:01": "false", "3:00": "false", "11:00 PM": "fails", "2027-01-01": "fails",
		},
		`"2026-12-20" <= args.at <= "2026-12-31"`: {
			"2026-12-19T23:59:59Z": "false", "2026-12-20": "true", "2026-12-31T10:00:00Z": "true", "2026-12-31T23:59:59.9-05:00": "true",
			"2027-01-01T00:00:00+01:00": "false", "2026-12": "false",
		},
		`args.at > "2027-01-31"`:                      {"2027-01-31T23:59": "false", "2027-02-01": "true", "2027-02": "true"},
		`"2027-01" >= args.at`:                        {"2027-01-31T23:59": "true", "2027-02-01": "false", "0999-01-01": "true"},
		`(args.until ?? "9999-12-31") > "2027-01-01"`: {"": "true"},
		`args.at > "2027-02-01T09:30:00Z"`: {
			"2027-02-01T10:00:00+0100": "false", "2027-02-01 10:00:00+00": "true", "2027-02-01 10:00:00 +01:00": "false",
			"2027-02-01 10:00:00.5 -0100": "true", "2027-02-01t10:00:00z": "true", "2027-02-01 10:00:00 CET": "fails",
		},
	} {
		for at, want := range cases {
			got := evaluate(t, source, `{"at":"`+at+`"}`)
			if got != want {
				t.Errorf("%s of %q: %s, want %s", source, at, got, want)
			}
		}
	}
}

func TestAConditionThatCannotBeTrustedDoesNotCompile(t *testing.T) {
	for source, want := range map[string]string{
		`arg.amount < 5`: "unknown name arg", `tool.nmae == "a"`: "nmae", `key.name == "a"`: "name", `args.amount <`: "unexpected", `tool.name`: "not true or false",
		`int(args.amount) < 5`: "int()", `round(args.a) < 5`: "round()", `now() > now()`: "now()", `args.a ** 2 < 5`: "**", `$env.args.a`: "$env",
		`args.a matches "("`: "missing closing )", `args.f()`: "a method", `args.to == []`: "== on an array", `args.a[1:] == nil`: "a slice",
		`key == 5`: "a number stands where a string", `lower(1) == "a"`: "a number stands", `all(args.a, 1)`: "a boolean is needed", `lower() == ""`: "number of arguments",
		`all(args.a)`: "number of arguments", `args.a ?? 0 < 5`: "cannot follow ??", `# > 1`: "unexpected", `let key = 1; true`: "redeclare", `1e999 > 0`: "too large",
		`(let a = 1; a) == a`: "unknown name a", `args.a == "x`: "not terminated", strings.Repeat("(", mostTokens+1): "at most",
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", source, err, want)
		}
	}
}

func TestAConditionThatWouldBeMisreadIsRefusedWithItsCauseAndPlace(t *testing.T) {
	for _, c := range []struct{ source, cause, place string }{
		{`args.amount <= 50; args.currency == "EUR"`, "cannot use ;", "1:18"},
		{`let n = args.n; (n > 0; n < 9)`, "cannot use ;", "1:23"},
		{`all(args.a, {# > 0; # < 9})`, "cannot use ;", "1:19"},
		{`args.é <= 50 // small and args.currency == "EUR"`, "a comment", "1:14"},
		{"args.a and\nnot /* b */ args.c", "a comment", "2:5"},
		{`args.sql matches "(?i)\bdrop\b"`, "backticks", "1:18"},
		{`args.sql matches "\b" + key`, "backticks", "1:18"},
		{`args.path startsWith "C:\temp"`, "backticks", "1:22"},
		{`args.path in {"D:\new": 1}`, "backticks", "1:15"},
		{`args.path matches "\.env$"`, "backticks", "1:21"},
		{`args.text contains "\ud83d\ude00"`, "surrogate", "1:20"},
		{`args.n >= 50.000000000000000001`, "rounded", "1:11"},
		{`args.n >= 1e-400`, "rounded", "1:11"},
		{`args.id == 9007199254740993.0`, "rounded", "1:12"},
		{`args.id == 1234567890123456789`, "rounded", "1:12"},
		{`args.amount <= "50"`, "without quotes", "1:13"},
		{`"0.5" < args.amount`, "without quotes", "1:7"},
		{`args.d < "now"`, "a date as", "1:8"},
		{`args.p <= "medium"`, "list the values", "1:8"},
		{`["cc", "bcc"] in keys(args)`, "in after an array", "1:15"},
		{`args.d < "1e3"`, "without quotes", "1:8"},
		{`args.amount <= "5,000"`, "cannot order", "1:13"},
		{`args.ttl <= "1h"`, "cannot order", "1:10"},
		{`args.size <= "50GB"`, "cannot order", "1:11"},
		{`args.version >= "v1.10.0"`, "cannot order", "1:14"},
		{`args.day < "31.12.2027"`, `a date as "2027-01-31"`, "1:10"},
		{`(args.day ?? "") >= "2027-01-01"`, `"" stands where a date`, "1:18"},
		{`not args.force == nil`, "not (a == b)", "1:16"},
		{`args.a and !args.env in ["dev"]`, "not (a in b)", "1:22"},
		{`args.dry == args.safe == true`, "the result of ==", "1:23"},
		{`0 < args.n != args.m`, "the result of <", "1:12"},
		{`args.env == "prod" ?? false`, "never missing", "1:20"},
		{`(lower(args.env) ?? "") == "prod"`, "never missing", "1:18"},
		{`len(args.text ?? "") > 3`, "a string stands where an array", "1:1"},
		{`"force" in (args.options ?? {})`, "an object stands where an array", "1:9"},
		{`(args.n ?? "") == 5`, "a string stands where a number", "1:16"},
		{`(args.n ?: 0) < 5`, "a number stands where a boolean", "1:9"},
		{`args.ok and args.to | len() > 0`, "a boolean stands where an array", "1:23"},
		{`key in [1, 2]`, "a number stands where a string", "1:5"},
		{`tool.annotations == nil`, "never missing", "1:18"},
		{`nil != filter(args.to, # == "a")`, "len() is 0", "1:5"},
		{`lower(args.cc) == nil`, "never missing", "1:16"},
		{`args.user == "CORP\root"`, "backticks", "1:14"},
		{`args.path contains "\node_modules"`, "backticks", "1:20"},
		{`args.path startsWith "C:\\Windows\temp"`, "backticks", "1:22"},
		{`args.path startsWith '\\nas\\\reports'`, "backticks", "1:22"},
		{`args.path startsWith "D:\2027"`, "backticks", "1:22"},
		{`args.path endsWith "bin\x64"`, "backticks", "1:20"},
		{`args.text contains "\nBcc:"`, `\u000a`, "1:20"},
		{"args.path matches `^C:\\temp`", "twice", "1:11"},
		{`args.path matches "(?i)^d:\\data"`, "twice", "1:11"},
		{"args.user matches `CORP\\root`", "twice", "1:11"},
		{`args.user matches "CORP\\root"`, "twice", "1:11"},
		{"args.path matches `^(C|D):\\temp`", "twice", "1:11"},
		{"args.path matches `^C:\\\\Windows\\temp`", "twice", "1:11"},
		{"args.text matches `\\nBcc:`", "brackets", "1:11"},
		{"args.path matches `^[A-Z]:\\temp`", "twice", "1:11"},
		{"args.path not matches `C:\\Windows`", "twice", "1:15"},
		{`(args.ticket ?? "") != nil`, "never missing", "1:21"},
		{`nil == (args.a ?? args.b ?? [])`, "never missing", "1:5"},
		{`let cc = args.cc ?? []; cc == nil`, "never missing", "1:28"},
		{`args.at > 2027-01-31`, "date in quotes", "1:11"},
		{`args.at > 2027-01`, "date in quotes", "1:11"},
		{`args.at > 2027-1-31 and true`, "date in quotes", "1:11"},
		{`args.at > 2027/1/1`, "date in quotes", "1:11"},
		{`args.at > 31-01-2027`, "date in quotes", "1:11"},
		{`args.at > 12/31/2027`, "date in quotes", "1:11"},
		{`let end = "2027-01-01"; args.at < end`, "directly beside", "1:33"},
		{`trim(args.start) < args.end`, "directly beside", "1:18"},
		{`args.dry-run == true`, "hyphen", "1:6"},
		{`args.api-key == "a"`, "hyphen", "1:6"},
		{`args.headers.Content-Type == "a"`, "hyphen", "1:14"},
		{`args.a == null`, "write nil", "1:11"},
		{`args.a = 1`, "unexpected =", "1:8"},
		{`args.a == 1 | args.b == 2`, "||", "1:13"},
		{`(args.a == 1`, ") is needed", "1:12"},
	} {
		_, err := Compile(c.source)
		if err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), "("+c.place+")") {
			t.Errorf("%s: %v, want %s at %s", c.source, err, c.cause, c.place)
		}
	}
}

func TestAFailureNamesOnlyWhatTheConditionSpellsOut(t *testing.T) {
	arguments := jsontree.Stored(`{"token":"hunter2","pin":1234,"list":[],"users":{"HUNTER2":1}}`)
	for source, want := range map[string]string{
		`args.amount > 0`:                 `"amount" is missing`,
		`args.Pin > 0`:                    `"Pin" is given in another case`,
		`args.token < "09:30"`:            `another text stands where a time such as "09:30" is needed`,
		`args.list[2]`:                    "item 2 is missing",
		`args.list[args.pin]`:             "a property or an item is missing",
		`{"a": true}[args.token]`:         "a property or an item is missing",
		`args.token in keys(args.users)`:  "a property is given in another case",
		`args.token in {"HUNTER2": true}`: "a property is given in another case",
	} {
		c, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		_, err = c.Holds(NewFacts("bot", "refund", nil, arguments))
		if err == nil || err.Error() != want {
			t.Errorf("%s: %v, want %s", source, err, want)
		}
	}
}

func FuzzCondition(f *testing.F) {
	f.Add(`sum(args.rows, .a ?? 0) <= 50 and "x" not in args`, `{"rows":[{"a":1.5}]}`)
	f.Add(`args?.a[0].b matches "^x" ? key == "k" : tool.name in args.c`, `{"a":[{"b":"x"}],"A":1}`)
	f.Fuzz(func(t *testing.T, source, arguments string) {
		_, faultyCondition := Compile(source)
		_, faultyArguments := jsontree.Parse([]byte(arguments))
		if faultyCondition == nil && faultyArguments == nil {
			evaluate(t, source, arguments)
		}
	})
}
