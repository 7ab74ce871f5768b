package form_test

import (
	"fmt"
	"testing"
	"time"

	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
)

func TestEditsAreWordedAsTheFormWordsThem(t *testing.T) {
	const schema = `{"properties":{
		"totalAmount":{"type":"number","x-sayso":{"currency":"EUR"}},"due":{"type":"string","format":"date"},"urgent":{"type":"boolean"},
		"plan":{"title":"Plan","oneOf":[{"const":"s","title":"Small"},{"const":"l","title":"Large"}]},
		"days":{"type":"array","uniqueItems":true,"items":{"enum":["Mon","Tue","Wed"]}},
		"ship/to":{"title":"Address","properties":{"zip":{"type":"string","title":"Postcode"},"city":{"type":"string"}}},
		"items":{"type":"array","items":{"properties":{"name":{"type":"string"},"count":{"type":"integer"}}}}}}`
	f, err := form.Compile([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	env := form.Env{Locale: locale.NewSet().Pick("en-GB"), Zone: time.UTC}
	for _, c := range []struct{ prefill, answer, want string }{
		{`{"totalAmount":1200}`, `{"totalAmount":300.5,"urgent":true}`, "[{Total amount 1200 EUR 300.50 EUR}]"},
		{`{"due":"2027-03-01"}`, `{"due":"2027-04-02"}`, "[{Due 1 March 2027 2 April 2027}]"},
		{`{"urgent":true,"plan":"s"}`, `{"urgent":false,"plan":"l"}`, "[{Urgent Yes No} {Plan Small Large}]"},
		{`{"days":["Mon"]}`, `{"days":["Mon","Wed"]}`, "[{Days Mon Mon, Wed}]"},
		{`{"days":["Mon","Tue"]}`, `{"days":["Tue","Wed"]}`, "[{Days Mon, Tue Tue, Wed}]"},
		{`{"ship/to":{"zip":"LS1","city":"Leeds"}}`, `{"ship/to":{"zip":"LS2"}}`, "[{Address › Postcode LS1 LS2} {Address › City Leeds }]"},
		{`{"ship/to":{"zip":"LS1"}}`, `{}`, "[{Address › Postcode LS1 }]"},
		{`{"ship/to":{"zip":""}}`, `{"ship/to":{"zip":"LS1"}}`, "[{Address › Postcode  LS1}]"},
		{`{"items":[{"name":"Lamp","count":2}]}`, `{"items":[{"name":"Lamp","count":1}]}`, "[{Items › Item 1 › Count 2 1}]"},
		{`{"items":[{"name":"Lamp"},{"name":"Desk","count":2}]}`, `{"items":[{"name":"Lamp"}]}`, "[{Items Name: Lamp; Name: Desk, Count: 2 Name: Lamp}]"},
	} {
		prefill, answer := jsontree.Stored(c.prefill), jsontree.Stored(c.answer)
		if got := fmt.Sprint(f.Edits(env, answer, form.ChangesOf(prefill, answer))); got != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.prefill, c.answer, got, c.want)
		}
	}
}
