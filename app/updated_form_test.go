package app_test

import (
	"strings"
	"testing"

	"sayso/render/pagetest"
)

func TestWhatWasEnteredIsCarriedIntoAnUpdatedForm(t *testing.T) {
	const text, number, towns = `{"type":"string"}`, `{"type":"number"}`, `{"enum":["Hull","Leeds"]}`
	const someTowns, texts = `{"type":"array","uniqueItems":true,"items":` + towns + `}`, `{"type":"array","items":` + text + `}`
	city := func(schema string) string { return `"city":` + schema }
	typing := func(typed string) func(*pagetest.Page) { return func(p *pagetest.Page) { p.Fill("City", typed) } }
	picking := func(labels ...string) func(*pagetest.Page) {
		return func(p *pagetest.Page) {
			for _, label := range labels {
				p.Pick(label)
			}
		}
	}
	euros := `{"type":"number","x-sayso":{"currency":"EUR"}}`
	for name, c := range map[string]struct {
		before      string
		enter       func(*pagetest.Page)
		after       string
		data, aside string
	}{
		"text into an option":        {city(text), typing("leeds "), city(towns), `{"city":"Leeds"}`, ""},
		"text that is no option":     {city(text), typing("York"), city(towns), `{}`, "City York"},
		"an option into text":        {city(towns), picking("Leeds"), city(text), `{"city":"Leeds"}`, ""},
		"options in another order":   {city(towns), picking("Leeds"), city(`{"enum":["Leeds","York","Hull"]}`), `{"city":"Leeds"}`, ""},
		"an option that is gone":     {city(towns), picking("Leeds"), city(`{"enum":["Hull","York"]}`), `{}`, "City Leeds"},
		"one option into several":    {city(towns), picking("Leeds"), city(someTowns), `{"city":["Leeds"]}`, ""},
		"several options into one":   {city(someTowns), picking("Hull", "Leeds"), city(towns), `{}`, "City Hull Leeds"},
		"several options into text":  {city(someTowns), picking("Hull", "Leeds"), city(text), `{"city":"Hull, Leeds"}`, ""},
		"text into a list":           {city(text), typing("Leeds"), city(texts), `{"city":["Leeds"]}`, ""},
		"digits into a number":       {city(text), typing("12"), city(number), `{"city":12}`, ""},
		"words into a number":        {city(text), typing("a dozen"), city(number), `{}`, "City a dozen"},
		"a number into text":         {city(number), typing("12.5"), city(text), `{"city":"12.5"}`, ""},
		"words into a date":          {city(text), typing("soon"), city(`{"type":"string","format":"date"}`), `{}`, "City soon"},
		"a sum in another currency":  {city(euros), typing("45"), city(strings.Replace(euros, "EUR", "USD", 1)), `{}`, "City 45"},
		"a new key, the same label":  {city(text), typing("Leeds"), `"town":{"type":"string","title":"City"}`, `{"town":"Leeds"}`, ""},
		"a new key and a new label":  {city(text), typing("Leeds"), `"budget":` + text, `{}`, "City Leeds"},
		"a new field with a default": {city(text), typing("Leeds"), city(text) + `,"nights":{"type":"integer","default":2}`, `{"city":"Leeds","nights":2}`, ""},
		"nothing entered":            {city(text), typing(""), `"budget":` + text, `{}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			request := s.create(`{"title":"Trip","schema":{"properties":{` + c.before + `}}}`)
			link := request.Links[0].URL
			page := s.visit(link).page()
			c.enter(page)
			s.update(request, `{"schema":{"properties":{`+c.after+`}}}`).is(200)

			updated := s.post(link, page.Submit()).is(409).page()

			equal(t, strings.Contains(updated.Text(), "What you typed is kept"), c.aside == "")
			if c.aside != "" {
				contains(t, updated.Text(), "copy what you need "+c.aside)
			}
			s.follow(link, updated.Submit()).says("Thank you")
			equal(t, string(s.status(request).Responses[0].Data), c.data)
		})
	}
}

func TestWhatHasNoPlaceStaysInSightThroughFaultsAndFurtherUpdates(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `}`)
	link := c.Links[0].URL
	page := s.visit(link).page().Fill("City", "Leeds").Fill("Nights", "2")
	s.update(c, `{"schema":{"required":["budget"],"properties":{"budget":{"type":"number"},"nights":{"type":"integer"}}}}`).is(200)

	page = s.post(link, page.Submit()).is(409).page()
	page = s.post(link, page.Submit()).is(422).says("City Leeds").page()
	s.update(c, `{"schema":{"properties":{"budget":{"type":"number"}}}}`).is(200)
	s.post(link, page.Submit()).is(409).says("City Leeds", "Nights 2")
}

func TestATickAgreesOnlyToTheWordsThatWereBesideIt(t *testing.T) {
	terms := func(words string) string {
		return `"schema":{"required":["agree"],"properties":{"agree":{"type":"boolean","const":true,"title":"` + words + `"}}}`
	}
	s := start(t)
	c := s.create(`{"title":"Terms",` + terms("I pay 10") + `}`)
	link := c.Links[0].URL
	ticked := s.visit(link).page().Pick("I pay 10").Submit()
	s.update(c, `{`+terms("I pay 1000")+`}`).is(200)

	s.post(link, s.post(link, ticked).is(409).page().Submit()).is(422)
}
