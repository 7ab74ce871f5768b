package e2e

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// party is what the person of an ordeal has entered. A file stands there by its name, which is also its content.
type party struct {
	Host    string   `json:"host"`
	Notes   string   `json:"notes"`
	Remarks string   `json:"remarks"` // the notes, under the key that some revisions give them
	Guests  []guest  `json:"guests"`
	Photos  []string `json:"photos"`
}

type guest struct {
	Name string `json:"name"`
	Scan string `json:"scan"`
}

// partySchema renames, reorders and adds fields from one revision to the next.
func partySchema(revision int) string {
	const file = `"type":"string","format":"binary"`
	fields := []string{
		`"` + []string{"notes", "remarks"}[revision%2] + `":{"type":"string","title":"Notes","x-sayso":{"widget":"textarea"}}`,
		`"guests":{"type":"array","minItems":1,"items":{"title":"Guest","type":"object","properties":{"name":{"type":"string"},"scan":{` + file + `}}}}`,
		`"photos":{"type":"array","items":{"title":"Photo",` + file + `}}`,
		fmt.Sprintf(`"extra%d":{"type":"integer"}`, revision),
	}
	turn := revision % len(fields)
	return `{"required":["host","guests"],"properties":{"host":{"type":"string"},` + strings.Join(slices.Concat(fields[turn:], fields[:turn]), ",") + `}}`
}

// chore is one thing to enter. Do waits for no reply, and done notes that it is part of the answer.
type chore struct{ do, done func() }

var chores = []named[func(*ordeal) chore]{
	{"type notes", func(o *ordeal) chore { return o.typing("Notes", &o.entered.Notes) }},
	{"name a guest", (*ordeal).naming},
	{"add a guest", func(o *ordeal) chore {
		if slices.Contains(o.entered.Guests, guest{}) {
			return o.naming()
		}
		return chore{func() { o.tapNow("Guests > Add another") }, func() { o.entered.Guests = append(o.entered.Guests, guest{}) }}
	}},
	{"move a guest", func(o *ordeal) chore {
		guests := o.entered.Guests
		if len(guests) < 2 {
			return o.naming()
		}
		return chore{func() { o.tapNow("Guest 2 > Move up") }, func() { guests[0], guests[1] = guests[1], guests[0] }}
	}},
	{"attach or detach a scan", func(o *ordeal) chore {
		i := o.random.IntN(len(o.entered.Guests))
		path, scan := fmt.Sprintf("Guest %d > Scan", i+1), &o.entered.Guests[i].Scan
		if *scan != "" && o.entered.Guests[i].Name != "" {
			return chore{func() { o.tapNow(path + " > Remove") }, func() { *scan = "" }}
		}
		if *scan != "" {
			return o.naming()
		}
		name := o.newText() + ".txt"
		return chore{func() { o.attachNow(path, o.file(name, []byte(name))) }, func() { *scan = name }}
	}},
	{"add two photos", func(o *ordeal) chore {
		if len(o.entered.Photos) >= 4 {
			return o.naming()
		}
		if len(o.entered.Photos) > 0 {
			o.tap("Photos > Add another")
			o.settle()
		}
		a, b := o.newText()+".png", o.newText()+".png"
		path := fmt.Sprintf("Photo %d", len(o.entered.Photos)+1)
		return chore{
			func() { o.attachNow(path, o.file(a, []byte(a)), o.file(b, []byte(b))) },
			func() { o.entered.Photos = append(o.entered.Photos, a, b) },
		}
	}},
}

func (o *ordeal) newText() string {
	o.texts++
	return fmt.Sprintf("text%03d", o.texts)
}

func (o *ordeal) typing(path string, entered *string) chore {
	text := o.newText()
	return chore{func() { o.fillNow(path, text) }, func() { *entered = text }}
}

// naming takes a guest who has no name, if there is one.
func (o *ordeal) naming() chore {
	i := slices.IndexFunc(o.entered.Guests, func(g guest) bool { return g.Name == "" })
	if i < 0 {
		i = o.random.IntN(len(o.entered.Guests))
	}
	return o.typing(fmt.Sprintf("Guest %d > Name", i+1), &o.entered.Guests[i].Name)
}

// wantShown checks that the page holds all that was entered, in its place, and no more.
func (o *ordeal) wantShown() {
	o.t.Helper()
	o.settle()
	o.wantValue("Host", o.entered.Host)
	o.wantValue("Notes", o.entered.Notes)
	for i, g := range o.entered.Guests {
		o.wantValue(fmt.Sprintf("Guest %d > Name", i+1), g.Name)
		o.wantValue(fmt.Sprintf("Guest %d > Scan", i+1), g.Scan)
	}
	for i, photo := range o.entered.Photos {
		o.wantValue(fmt.Sprintf("Photo %d", i+1), photo)
	}
	o.miss(fmt.Sprintf("Guest %d", len(o.entered.Guests)+1))
	o.miss("Not part of your answer")
}

// wantRecorded checks that there is one response, which holds just what was entered.
func (o *ordeal) wantRecorded() {
	response := o.request.response()
	data := string(response.Data)
	for _, file := range response.Files {
		data = strings.Replace(data, file.FileID, string(o.server.call(http.MethodGet, "/v1/files/"+file.FileID, "")), 1)
	}
	got := decode[party](o.t, []byte(data))
	got.Notes, got.Remarks = got.Notes+got.Remarks, ""
	o.entered.Guests = slices.DeleteFunc(o.entered.Guests, func(g guest) bool { return g == guest{} }) // an untouched row is not sent
	if !reflect.DeepEqual(got, o.entered) {
		o.t.Errorf("got  %+v\nwant %+v", got, o.entered)
	}
}
