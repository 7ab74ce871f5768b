package render_test

import (
	"strings"
	"testing"

	"sayso/render"
	"sayso/render/locale"
)

func TestAMessageNamesWhereItsLinkWent(t *testing.T) {
	slack, three := []string{"Slack"}, []string{"Slack", "Teams", "ntfy"}
	for _, c := range []struct {
		channels   render.Channels
		lang, want string
	}{
		{render.Channels{}, "en", "We emailed the link to kim@example.com."},
		{render.Channels{Mail: true, Named: slack, Bridge: true}, "en", "We emailed the link to kim@example.com."},
		{render.Channels{Named: slack}, "en", "We sent you the link on Slack."},
		{render.Channels{Named: three[:2]}, "en", "We sent you the link on Slack or Teams."},
		{render.Channels{Named: three}, "en", "We sent you the link on Slack, Teams or ntfy."},
		{render.Channels{Bridge: true}, "en", "We sent you the link in a message."},
		{render.Channels{Named: slack, Bridge: true}, "en", "We sent you the link on Slack or in another message."},
		{render.Channels{Named: three}, "ja", "リンクをSlack、Teamsまたはntfyで送りました。"},
		{render.Channels{Named: slack}, "zh", "我们已通过 Slack 将链接发送给您。"},
		{render.Channels{Bridge: true}, "zh", "我们已通过消息将链接发送给您。"},
	} {
		got := c.channels.Word(locale.NewSet().Pick(c.lang), "saved.mail.sent", "Email", "kim@example.com")
		if got != c.want {
			t.Errorf("%+v in %s: got %q, want %q", c.channels, c.lang, got, c.want)
		}
	}
}

func TestEveryMessageAboutACodeOrADraftsLinkHasItsVariant(t *testing.T) {
	onlyTeams, english := render.Channels{Named: []string{"Teams"}}, locale.NewSet().Pick()
	for _, id := range []string{
		"approval.codeFollows", "code.sent", "code.queued", "code.failed.text", "code.failed.contact", "saved.mail.sent", "saved.mail.waiting", "saved.mail.failed",
	} {
		got := onlyTeams.Word(english, id)
		if !strings.Contains(got, "on Teams") || strings.Contains(got, "mail") {
			t.Errorf("%s is %q, want it to name Teams and no mail", id, got)
		}
	}
}
