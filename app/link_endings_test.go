package app_test

import "testing"

func TestALinkOpensWithWhatSentencesAndProgramsAddToIt(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	for _, ending := range []string{".", ").", "。", "，", "」", "/"} {
		s.visit(link + ending).is(200).says("Trip")
	}
}
