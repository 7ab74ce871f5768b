package present

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

const (
	markRoom = 60
	// A value smaller than this is not worth a cut of its own.
	worthCutting = 600
	mostCuts     = 8
)

// clip returns the longest start of a text that takes no more than room as JSON.
func clip(text string, room int) string {
	for i, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\n':
			room -= 2
		case r < ' ' || r == '<' || r == '>' || r == '&' || r == '\u2028' || r == '\u2029':
			room -= 6
		default:
			room -= utf8.RuneLen(r)
		}
		if room < 0 {
			return text[:i]
		}
	}
	return text
}

// shorten is for Sayso's own words, whose rest nobody needs.
func shorten(text string, room int) string {
	if clip(text, room) == text {
		return text
	}
	return clip(text, room-len("…")) + "…"
}

// cutText ends a text that does not fit with a mark, which says where reading goes on.
func cutText(text string, room int) (_ string, cut bool) {
	if clip(text, room) == text {
		return text, false
	}
	start := clip(text, room-markRoom)
	return fmt.Sprintf("%s…[cut at offset %d of %d]", start, utf8.RuneCountInString(start), utf8.RuneCountInString(text)), true
}

// cutResponse makes a response fit, and lists in it what that took.
func cutResponse(r *wire.Response, room int) {
	if sizeOf(r) <= room {
		return
	}
	data := jsontree.Stored(string(r.Data))
	if r.Changes != nil && sizeOf(r.Changes) > room/4 {
		r.Changes, r.Cut = nil, append(r.Cut, partChanges)
	}
	if sizeOf(r.Files) > room/3 {
		r.Files, r.Cut = nil, append(r.Cut, partFiles)
	}
	comment, dataSize := r.Comment, sizeOf(r.Data)
	r.Comment, r.Data = "", wire.JSON("{}")
	comment, cut := cutText(comment, room-sizeOf(r)-markRoom-min(dataSize, room/3))
	r.Comment = comment
	if cut {
		r.Cut = append(r.Cut, partComment)
	}
	r.Cut = append(r.Cut, cutData(data, room-sizeOf(r)-markRoom)...)
	r.Data = data.JSON()
}

// cutData cuts an answer's largest values until it fits with their pointers, and returns those.
func cutData(data *jsontree.Value, room int) (pointers []string) {
	for {
		excess := treeSize(data) + sizeOf(pointers) - room
		if excess <= 0 {
			return pointers
		}
		pointer, largest := largestIn("", data)
		if pointer == "" || len(pointers) == mostCuts || slices.Contains(pointers, pointer) {
			cutValue(data, room)
			return []string{partData}
		}
		cutValue(largest, max(worthCutting/3, treeSize(largest)-excess-sizeOf(pointer)-1))
		pointers = append(pointers, pointer)
	}
}

func treeSize(v *jsontree.Value) int { return sizeOf(wire.JSON(v.JSON())) }

// largestIn follows the largest value down to a text, or to a list or object of small values.
func largestIn(pointer string, v *jsontree.Value) (string, *jsontree.Value) {
	var largest jsontree.Member
	most := worthCutting
	for _, m := range partsOf(v) {
		if size := treeSize(m.Value); size > most && !m.Value.Is(jsontree.Number) {
			largest, most = m, size
		}
	}
	if largest.Value == nil {
		return pointer, v
	}
	return largestIn(jsontree.Pointer(pointer, largest.Key), largest.Value)
}

// partsOf returns an object's members, or an array's items under their indexes.
func partsOf(v *jsontree.Value) []jsontree.Member {
	parts := slices.Clone(v.Members())
	for i, item := range v.List() {
		parts = append(parts, jsontree.Member{Key: strconv.Itoa(i), Value: item})
	}
	return parts
}

// cutValue leaves the start of a value.
func cutValue(v *jsontree.Value, room int) {
	if v.Is(jsontree.String) {
		v.Text, _ = cutText(v.Text, room-len(`""`))
		return
	}
	parts := partsOf(v)
	if len(parts) > 0 {
		*v = jsontree.Value{Kind: v.Kind}
	}
	for _, m := range parts {
		room -= sizeOf(m.Key) + treeSize(m.Value) + len(":,")
		if room < len("{}") {
			return
		}
		if v.Is(jsontree.Object) {
			v.Set(m.Key, m.Value)
		} else {
			v.Items = append(v.Items, m.Value)
		}
	}
}

// cutSummary keeps every field's most chosen options for as long as it can, and then the first fields.
func cutSummary(summary wire.Summary, room int) (_ wire.Summary, cut bool) {
	for _, most := range []int{25, 10, 3} {
		if summary == nil || sizeOf(summary) <= room {
			return summary, cut
		}
		for i := range summary {
			summary[i].Counts = summary[i].Counts[:min(most, len(summary[i].Counts))]
		}
		cut = true
	}
	for i, tally := range summary {
		room -= sizeOf(wire.Summary{tally})
		if room < 0 {
			return summary[:i], true
		}
	}
	return summary, true
}
