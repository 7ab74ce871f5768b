package app_test

import (
	"strings"
	"testing"
)

func TestAListsTimeCountsTheKeysOtherLists(t *testing.T) {
	s, _ := startWithMail(t, limitsOn, "SAYSO_LIMITS_MAILS_PER_KEY=1/1m")
	list := toMany(101, `,"sendEmail":true`)
	contains(t, strings.Join(s.create(list).Warnings, " "), "100 more invitations by mail will take about 1h 45m")
	contains(t, strings.Join(s.create(list).Warnings, " "), "101 more invitations by mail will take about 3h 31m")
}
