package admin

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"sayso/app/fault"
	"sayso/app/keys"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

// keyForm returns what the posted page knew when it was drawn. What it leaves out counts as not set.
func (v *visit) keyForm() keys.Form {
	rotations, _ := strconv.Atoi(v.input(dashboard.InputRotations))
	edits, _ := strconv.Atoi(v.input(dashboard.InputEdits))
	return keys.Form{
		SignIn: fmt.Sprint(v.signIn.Seq, " ", v.signIn.Since.UnixMilli(), " ", v.signIn.Who),
		Nonce:  v.input(dashboard.InputNonce), Settings: v.keySettings(dashboard.DrawnPrefix), Edits: edits, Rotations: rotations,
	}
}

// keySettings reads the inputs that are named for a key's settings, after a prefix.
func (v *visit) keySettings(prefix string) wire.KeySettings {
	settings := wire.KeySettings{}
	for _, name := range wire.KeySettingNames() {
		settings[name] = v.input(prefix + name)
	}
	allowed := strings.FieldsFunc(settings[wire.KeyAllowRecipients], func(r rune) bool { return strings.ContainsRune(",;\n", r) })
	allowed = slices.DeleteFunc(each(allowed, strings.TrimSpace), func(entry string) bool { return entry == "" })
	settings[wire.KeyAllowRecipients] = strings.Join(allowed, ",")
	return settings
}

// keyInput returns typed settings as the rules take them.
func keyInput(typed wire.KeySettings) wire.KeyInput {
	approvals, err := strconv.Atoi(cmp.Or(typed[wire.KeyMinApprovals], "0"))
	if err != nil {
		approvals = -1 // refused, with the numbers that are allowed
	}
	isOn := func(name string) *bool { return new(typed[name] != "") }
	return wire.KeyInput{
		Owner: new(typed[wire.KeyOwner]), WebhookURL: new(typed[wire.KeyWebhookURL]), AllowRecipients: new(strings.Split(typed[wire.KeyAllowRecipients], ",")),
		MinApprovals: &approvals, MinRetention: new(typed[wire.KeyMinRetention]),
		RequireVerify: isOn(wire.KeyRequireVerify), RequireSSO: isOn(wire.KeyRequireSSO), NoOpenLinks: isOn(wire.KeyNoOpenLinks),
	}
}

// refuseKey draws a form again with err beside its inputs, which are named like the flags that the rules point to.
func (v *visit) refuseKey(page dashboard.KeyPage, err error, draw func(dashboard.KeyPage) templ.Component) error {
	for _, field := range fault.From(err).Fields {
		page.Faults = append(page.Faults, dashboard.Fault{Input: strings.ToLower(strings.TrimPrefix(field.Pointer, "--")), Message: field.Detail})
	}
	if page.Faults == nil {
		return err
	}
	return v.respond(http.StatusUnprocessableEntity, draw(page))
}
