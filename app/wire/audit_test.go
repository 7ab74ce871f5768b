package wire

import "testing"

func TestAnAuditEntrySaysHowEachDecisionWasConfirmed(t *testing.T) {
	for verified, want := range map[Verification]string{VerifyNone: "not confirmed", VerifyLink: "by link", VerifyEmail: "by code", VerifySSO: "by single sign-on"} {
		if got := (AuditEntry{Verified: verified}).Particulars(); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %q, want %q", verified, got, want)
		}
	}
}
