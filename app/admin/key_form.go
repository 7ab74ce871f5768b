package admin

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

// readKey puts the posted settings into a view, so that a refusal loses none, and returns them as the rules take them.
func (v *visit) readKey(k *dashboard.Key) wire.KeyInput {
	k.Owner, k.WebhookURL = v.input(dashboard.InputOwner), v.input(dashboard.InputWebhookURL)
	k.Allow, k.MinApprovals = v.input(dashboard.InputAllow), v.input(dashboard.InputMinApprovals)
	k.MinRetention = v.input(dashboard.InputMinRetention)
	k.Verify, k.NoOpenLinks = v.input(dashboard.InputVerify) != "", v.input(dashboard.InputNoOpenLinks) != ""
	k.SSO = v.input(dashboard.InputSSO) != ""
	approvals, err := strconv.Atoi(cmp.Or(k.MinApprovals, "0"))
	if err != nil {
		approvals = -1 // refused, with the numbers that are allowed
	}
	allow := strings.FieldsFunc(k.Allow, func(r rune) bool { return strings.ContainsRune(",;\n", r) })
	return wire.KeyInput{
		Owner: &k.Owner, WebhookURL: &k.WebhookURL, AllowRecipients: &allow, RequireVerify: &k.Verify, NoOpenLinks: &k.NoOpenLinks,
		RequireSSO: &k.SSO, MinApprovals: &approvals, MinRetention: &k.MinRetention,
	}
}

// refuseKey draws the form again with err beside its inputs, which are named like the flags that the rules point to.
func (v *visit) refuseKey(k dashboard.Key, err error, draw func(dashboard.KeyPage) templ.Component) error {
	page := dashboard.KeyPage{Frame: v.frame(), Key: k}
	for _, field := range fault.From(err).Fields {
		page.Faults = append(page.Faults, dashboard.Fault{Input: strings.ToLower(strings.TrimPrefix(field.Pointer, "--")), Message: field.Detail})
	}
	if page.Faults == nil {
		return err
	}
	return v.respond(http.StatusUnprocessableEntity, draw(page))
}
