package app_test

import "testing"

func TestAReportersWordsAreExportedAndErasedAfterTheirRequest(t *testing.T) {
	s := start(t)
	c := s.create(dubious)
	s.reportAbuse(c.Links[0].URL, "qqwords of Kim")
	s.reportAbuse(c.Links[1].URL, "Someone else's")
	s.close(c, "?erase=true").is(200)
	exported := s.shell().prints("people", "export", kim)
	contains(t, exported, "qqwords of Kim")
	lacks(t, exported, "Someone else")

	contains(t, s.shell().prints("people", "erase", kim, "--yes"), "Reports of abuse that lost their words: 1.")
	s.forgets("qqwords")
	equal(t, must(s.Retention.FindPerson(t.Context(), operator, kim))(t).Empty(), true)
	s.console().get("/reports?request="+c.RequestID).says("Someone else's", "qqcopy first pet")
}
