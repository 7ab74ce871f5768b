package retention

import (
	"testing"

	"sayso/app/wire"
)

func TestWhoseAnAnswerIs(t *testing.T) {
	const neil, ann, theirs, unrelated = "neil@example.com", "ann@example.com", wire.Doubt(""), wire.Doubt("unrelated")
	for _, c := range []struct {
		values, offered []string
		want            wire.Doubt
	}{
		{values: []string{"hello", neil}, want: theirs},
		{values: []string{" NEIL@Example.com\n"}, want: theirs},
		{values: []string{"mailto:" + neil}, want: theirs},
		{values: []string{"Lee, Neil <" + neil + ">"}, want: wire.DoubtInText},
		{values: []string{neil, neil, "neil+work@example.com"}, want: theirs},
		{values: []string{neil, "Ask " + ann + " too"}, want: wire.DoubtSeveral},
		{values: []string{neil, "Write to '" + neil + "', or " + neil + ". We meet @ 5, says @kim"}, want: theirs},
		{values: []string{neil, "Ann van Berg <" + ann + ">"}, want: wire.DoubtSeveral},
		{values: []string{neil, ann + " (work)"}, want: wire.DoubtSeveral},
		{values: []string{neil, "я анна@пример.рф"}, want: wire.DoubtSeveral},
		{values: []string{"加害者はニール<" + neil + ">"}, want: wire.DoubtInText},
		{values: []string{neil, ann}, offered: []string{ann}, want: wire.DoubtSeveral},
		{values: []string{neil, ann}, want: wire.DoubtSeveral},
		{values: []string{neil, "o'neil@example.com"}, want: wire.DoubtSeveral},
		{values: []string{neil}, offered: []string{ann, neil}, want: wire.DoubtOffered},
		{values: []string{ann, neil + " shouts."}, want: wire.DoubtInText},
		{values: []string{"It was " + neil + "."}, want: wire.DoubtInText},
		{values: []string{"He shouts <" + neil + ">"}, want: wire.DoubtInText},
		{values: []string{"'" + neil + "'"}, want: wire.DoubtInText},
		{values: []string{neil + "'s desk"}, want: wire.DoubtInText},
		{values: []string{ann + ", " + neil}, want: wire.DoubtInText},
		{values: []string{"連絡先は" + neil + "です"}, want: wire.DoubtInText},
		{values: []string{"o'neil@example.com", "Ask O’Neil@example.com"}, want: unrelated},
		{values: []string{"mcneil@example.com", "a.neil@example.com", neil + ".au", neil + "pany"}, want: unrelated},
	} {
		got := unrelated
		if a := newAddress(neil); a.mentionedIn(c.values) {
			got = a.doubtAbout(c.values, addressesAsked{offered: c.offered})
		}
		if got != c.want {
			t.Errorf("%q, with %q offered: got %q, want %q", c.values, c.offered, got, c.want)
		}
	}
}
