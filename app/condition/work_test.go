package condition

import (
	"fmt"
	"strings"
	"testing"
)

func repeated(item string, times int) string {
	return "[" + item + strings.Repeat(","+item, times-1) + "]"
}

func TestNoArgumentsMakeAConditionWorkWithoutBound(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	for source, arguments := range map[string]string{
		`none(args.a, # in args.b)`:                        fmt.Sprintf(`{"a":%s,"b":%s}`, repeated("1", 2000), repeated("2", 2000)),
		`all(args.a, all(args.a, true))`:                   fmt.Sprintf(`{"a":%s}`, repeated("1", 2000)),
		`len(map(args.files, args.dir + "/" + #)) > 0`:     fmt.Sprintf(`{"files":%s,"dir":%q}`, repeated(`""`, 2000), long),
		`none(args.words, args.text contains #)`:           fmt.Sprintf(`{"words":%s,"text":%q}`, repeated(`"b"`, 2000), long),
		`all(args.a, args.options.dry ?? true)`:            fmt.Sprintf(`{"a":%s,"options":{%q:1}}`, repeated("1", 2000), long),
		`any(args.a, # == 2 or args.options.dry)`:          fmt.Sprintf(`{"a":[%s2],"options":{%q:1}}`, strings.Repeat("1,", 2000), long),
		`any(args.a, any(args.a, .x)) or true`:             fmt.Sprintf(`{"a":%s}`, repeated("{}", 2000)),
		`let k = keys(args.options); none(args.a, # in k)`: fmt.Sprintf(`{"a":%s,"options":{%q:1}}`, repeated(`"b"`, 2000), long),
		`all(args.a, len({(args.name): 1}) == 1)`:          fmt.Sprintf(`{"a":%s,"name":%q}`, repeated("1", 2000), long),
		`args.text not matches args.pattern`:               fmt.Sprintf(`{"text":%q,"pattern":"[a-z]{1000}b"}`, long),
		`trim(args.text, args.edge) == ""`:                 fmt.Sprintf(`{"text":%q,"edge":"%séa"}`, long, strings.ToUpper(long)),
	} {
		if got := evaluate(t, source, arguments); got != "fails" {
			t.Errorf("%s: %s", source, got)
		}
	}
}

func TestAConditionHasRoomForLargeArguments(t *testing.T) {
	text := fmt.Sprintf(`{"text":%q}`, strings.Repeat("a", 1<<20))
	for source, arguments := range map[string]string{
		`sum(args.items, .count * .price) <= 20000`:                   fmt.Sprintf(`{"items":%s}`, repeated(`{"count":2,"price":0.5}`, 16_000)),
		`all(args.to, # endsWith "@acme.com" and # not in ["a","b"])`: fmt.Sprintf(`{"to":%s}`, repeated(`"kim@acme.com"`, 49_000)),
		`none(["x", "y", "z"], lower(args.text) contains #)`:          text,
		`trim(args.text) not matches "^b"`:                            text,
		`args.branch matches "^" + key + "/[a-z]{1,40}$"`:             `{"branch":"bot/mend"}`,
	} {
		if got := evaluate(t, source, arguments); got != "true" {
			t.Errorf("%s: %s", source, got)
		}
	}
}
