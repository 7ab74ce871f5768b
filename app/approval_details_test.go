package app_test

import (
	"testing"

	"sayso/app/wire"
)

const deceptiveApproval = `"title":"Pay \u202eKim","approval":{"reason":"Due\u200b","details":{"t\u2066o":"ac\u202eme","script":"cd /srv\nmake\n"}}`

func TestAChatShowsLinesAndNamesUnseenCharacters(t *testing.T) {
	_, u := start(t).chat(`{`+deceptiveApproval+`,"audience":{"kind":"chat"}}`, `{"decision":"approved"}`)
	equal(t, u.asked[0].Message, `Pay ⟨U+202E⟩Kim

Due⟨U+200B⟩

Exactly what you are asked to approve:
{
  "t\u2066o": "ac\u202eme",
  "script": """
   | cd /srv
   | make↵
  """
}`)
}

func TestAnOutlineNamesUnseenCharacters(t *testing.T) {
	outline := decode[wire.Preview](start(t).api("POST", "/v1/requests/preview", `{`+deceptiveApproval+`}`).is(200)).Outline
	contains(t, outline, "Reason: Due⟨U+200B⟩\n")
	contains(t, outline, `t⟨U+2066⟩o: "ac\u202eme"`)
	contains(t, outline, `script: "cd /srv\nmake\n"`)
}

func TestAnApprovalsMailNamesUnseenCharactersAndHasNoDetails(t *testing.T) {
	s, server := startWithMail(t)
	s.create(`{` + deceptiveApproval + `,"sendEmail":true,"audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	s.sweep()
	invitation := server.To("kim@acme.example")[0]
	equal(t, invitation.Subject(), "Pay ⟨U+202E⟩Kim")
	lacks(t, invitation.Text, "\u202e")
	lacks(t, invitation.Text, "/srv")
}

func TestOnlyAPageWithDetailsLoadsTheirStyle(t *testing.T) {
	s := start(t)
	contains(t, s.visit(s.create(`{` + deceptiveApproval + `}`).Links[0].URL).body, "details.css")
	lacks(t, s.visit(s.create(`{"title":"Where to?"}`).Links[0].URL).body, "details.css")
}
