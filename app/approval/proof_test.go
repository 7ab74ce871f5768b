package approval

import "testing"

func TestAKeysPolicyNeverWeakensAProofOrShowsALink(t *testing.T) {
	const address = "kim@acme.example"
	evidence := []Evidence{BySharedLink, ByMailedLink, ByCode, BySignIn, BySSO}
	for _, before := range []Proof{NoProof, LinkByMail, CodeIfAddress, Code, CodeAndLinkByMail, SSO, SSOAndLinkByMail} {
		for _, key := range []KeyPolicy{{}, {RequireCode: true}, {RequireSSO: true}, {RequireCode: true, RequireSSO: true}} {
			terms := Terms{Proof: before}.Under(key)
			after := terms.Proof
			switch {
			case before.HidesLink(address) && !after.HidesLink(address), key.RequireCode && !after.HidesEveryLink():
				t.Errorf("%q under %+v is %q, which shows a link", before, key, after)
			case after.NeedsSSO() != (before.NeedsSSO() || key.RequireSSO):
				t.Errorf("%q under %+v is %q", before, key, after)
			case terms.Under(key) != terms || terms.Under(KeyPolicy{}) != terms:
				t.Errorf("%q under %+v does not stay %q", before, key, after)
			}
			for _, e := range evidence {
				if after.Accepts(e) && !before.Accepts(e) {
					t.Errorf("%q under %+v comes to accept %q", before, key, e)
				}
			}
		}
	}
}

func TestWhatASignInIsEvidenceOf(t *testing.T) {
	for _, test := range []struct {
		proof            Proof
		recentAtProvider bool
		want             Evidence
	}{
		{NoProof, false, BySignIn}, {Code, false, BySignIn}, {CodeAndLinkByMail, true, BySignIn},
		{SSO, false, Unconfirmed}, {SSO, true, BySSO}, {SSOAndLinkByMail, false, Unconfirmed}, {SSOAndLinkByMail, true, BySSO},
	} {
		got := test.proof.EvidenceOfSignIn(test.recentAtProvider)
		if got != test.want || test.proof.Accepts(got) != (got != Unconfirmed) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
