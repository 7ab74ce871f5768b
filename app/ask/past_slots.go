package ask

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"sayso/render/jsontree"
)

// pastSlots warns of a choice among times that have passed, since a model often misjudges today's date.
func (v *requestReview) pastSlots(pointer string, schema *jsontree.Value) {
	options := schema.Get("enum").List()
	for _, branch := range slices.Concat(schema.Get("oneOf").List(), schema.Get("anyOf").List()) {
		options = append(slices.Clip(options), branch.Get("const"))
	}
	if i := slices.IndexFunc(options, v.isPast); i >= 0 {
		v.warnOfFew(pointer, fmt.Sprintf("The option %s is in the past: today is %s. If you meant a time to come, correct the schema.",
			options[i].Text, v.core.Now().Format("Monday, 2006-01-02")))
	}
	for _, m := range schema.Members() {
		if m.Value.Kind >= jsontree.Array {
			v.pastSlots(jsontree.Pointer(pointer, m.Key), m.Value)
		}
	}
	for i, item := range schema.List() {
		if item.Kind >= jsontree.Array {
			v.pastSlots(pointer+"/"+strconv.Itoa(i), item)
		}
	}
}

func (v *requestReview) isPast(option *jsontree.Value) bool {
	const lastZone = 12 * time.Hour // a time without a zone is past once it is so everywhere
	if len(option.Str()) < len(time.DateOnly) || option.Text[4] != '-' {
		return false
	}
	for layout, lasts := range map[string]time.Duration{
		time.RFC3339: 0, "2006-01-02T15:04Z07:00": 0, "2006-01-02T15:04:05": lastZone, "2006-01-02T15:04": lastZone, "2006-01-02 15:04": lastZone,
		time.DateOnly: 24*time.Hour + lastZone,
	} {
		if at, err := time.Parse(layout, option.Text); err == nil {
			return at.Add(lasts).Before(v.core.Now())
		}
	}
	return false
}
