package form_test

import "testing"

func TestALimitOnATimeHoldsAndIsNamedInThePersonsZone(t *testing.T) {
	for _, c := range []struct{ rules, outside, message, inside, want string }{
		{`"format":"date","formatMinimum":"2027-03-01"`, "2027-02-28", "This must be 1 March 2027 or later", "2027-03-01", "2027-03-01"},
		{`"format":"date","nullable":true,"formatExclusiveMaximum":"2027-03-01"`, "2027-03-01", "This must be earlier than 1 March 2027", "2027-02-28", "2027-02-28"},
		{`"format":"date","allOf":[{"formatMaximum":"2027-03-01"}]`, "2027-03-02", "This must be 1 March 2027 or earlier", "2027-03-01", "2027-03-01"},
		{`"format":"time","formatMaximum":"17:00"`, "17:30", "This must be 17:00 or earlier", "17:00", "17:00:00+01:00"},
		{`"format":"time","formatExclusiveMinimum":"09:00:00Z"`, "10:00", "This must be later than 10:00", "10:01", "10:01:00+01:00"},
		{`"format":"date-time","formatMaximum":"2027-07-01"`, "2027-07-02T00:30", "This must be 1 July 2027 or earlier", "2027-07-01T23:30", "2027-07-01T23:30:00+02:00"},
		{`"format":"date-time","formatMaximum":"2027-07-01T12:00:00"`, "2027-07-01T12:30", "This must be 1 July 2027, 12:00 (Europe/Berlin) or earlier", "2027-07-01T12:00", "2027-07-01T12:00:00+02:00"},
		{`"format":"date-time","pattern":"Z$","formatMinimum":"2027-07-01T09:00:00Z"`, "2027-07-01T10:59", "This must be 1 July 2027, 11:00 (Europe/Berlin) or later", "2027-07-01T11:00", "2027-07-01T09:00:00Z"},
	} {
		t.Run(c.rules, func(t *testing.T) {
			v := open(t, single(`{"type":"string",`+c.rules+`}`), zone("Europe/Berlin"))
			v.Fill("X", c.outside)
			v.refuses("/x: " + c.message)
			v.Fill("X", c.inside)
			v.sends(`{"x":"` + c.want + `"}`)
		})
	}
}

func TestALimitOnATimeHoldsForAPrefillAndForJSON(t *testing.T) {
	field := single(`{"type":"string","format":"time","formatMaximum":"17:00"}`)
	open(t, field, zone("Europe/Berlin"), prefill(`{"x":"17:30:00"}`)).refuses("/x: This must be 17:00 or earlier")
	if _, faults := compile(t, field).Check(newEnv(t), parse(t, `{"x":"17:30:00+01:00"}`)); len(faults) != 1 {
		t.Errorf("got %q", faultTexts(faults))
	}
}
