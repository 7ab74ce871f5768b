package app_test

import (
	"regexp"
	"testing"
)

func TestAReportCopiesTheFormThatItsSenderHadOpen(t *testing.T) {
	s := start(t)
	c := s.create(dubious)
	toReport := regexp.MustCompile(`(?:href|action)="([^"]*/report[^"]*)"`)
	link := toReport.FindStringSubmatch(s.visit(c.Links[0].URL).body)[1]
	s.update(c, `{"title":"Lunch","schema":{"properties":{"pet":{"type":"string"}}}}`).is(200)
	page := s.visit(link).says("with a copy of the form")
	s.post(toReport.FindStringSubmatch(page.body)[1], page.page().Pick("It is spam").Submit()).is(303)
	s.console().get("/reports?request="+c.RequestID).says("qqcopy prize", "qqcopy first pet")
}
