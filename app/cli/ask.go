package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"sayso/app"
	"sayso/app/identity"
	"sayso/app/wire"

	"github.com/spf13/cobra"
)

// asking is one run of sayso ask.
type asking struct {
	*program
	in                wire.CreateInput
	lineup            lineup
	listing           listing
	prefill, links    string
	dryRun            bool
	requestID         string // once it has been made
	asked             int    // how many people it has
	schema, expiresIn string
	url               string
	wait              bool
	attach            []string
	attached          []attachedFile

	approving                bool
	approval                 wire.Approval
	details, policy, receipt string
}

func (p *program) ask() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask TITLE",
		Short: "Ask people something, and print their answers",
		Long: "Ask people something. Links go to stderr, and the request's status to stdout as JSON.\n" +
			"For more than 50 people from --recipients, or 500 in all, both are summed up.\n" +
			"An interrupt while waiting closes the request.\n\n" +
			"Exit codes: 0 answered or approved (or created, without --wait), 3 declined or changes requested, 4 expired or closed, 1 error.",
		Example: "  sayso ask \"Where should we ship it?\" --wait\n" +
			"  sayso ask \"Your details\" --to 'Jordan <jordan@example.com>' --schema form.json --expires-in 2d\n" +
			"  sayso ask \"Your T-shirt size\" --recipients staff.csv --schema form.json --reminders 2d,5d --idempotency-key shirts\n" +
			"  sayso ask --revises req_… --to Jordan --editable /street\n" +
			"  sayso ask \"Deploy 4.2?\" --approval --to ops@example.com --verify email --url https://ask.example.org && ./deploy\n" +
			"  sayso ask \"Buy 12 laptops?\" --approval --to kim@example.com --stand-in 4h=lee@example.com --then group:finance --policy any,2",
	}
	a := &asking{program: p}
	cmd.Args = a.needsTitle
	flags := cmd.Flags()
	a.lineup.addFlags(flags)
	flags.StringVar(&a.schema, "schema", "", "a `file` with the answer's JSON Schema, or - for stdin (default one free-text field)")
	flags.StringVar(&a.prefill, "prefill", "", "a JSON `file` with values that everyone's form starts from, or - for stdin, or the object itself")
	a.listing.addFlags(flags, &a.lineup)
	a.addDeliveryFlags(flags)
	flags.BoolVar(&a.dryRun, "dry-run", false, "print the request as JSON, with the people of --recipients, and ask nobody")
	flags.StringArrayVar(&a.attach, "attach", nil, "a `file` to show with the request, or - for stdin; repeat it for up to 10 of 10 MB each")
	flags.StringVar(&a.in.Description, "description", "", "why you ask, in `Markdown`")
	flags.StringVar(&a.in.Requester, "requester", "", "the `name` that people see as who asks (default the key's)")
	flags.StringVar(&a.expiresIn, "expires-in", "", "how long the links last, such as 48h, or until when, such as 2035-03-05T17:00:00+01:00 (default 7d)")
	a.addRevisionFlags(flags)
	flags.BoolVar(&a.wait, "wait", false, "wait until everyone has responded")
	flags.StringVar(&a.url, "url", "", "ask through the server at this base `URL`, with the key in SAYSO_API_KEY")
	flags.BoolVar(&a.approving, "approval", false, "ask for an approval, and wait for the verdict")
	flags.StringVar(&a.approval.Reason, "reason", "", "why it should be approved, in `Markdown`")
	flags.StringVar(&a.details, "details", "", "a JSON `file` with the exact action, or - for stdin")
	flags.StringVar(&a.policy, "policy", "", "who must approve: all (the default), any, majority or a number; or one for each stage, comma-separated")
	flags.StringVar((*string)(&a.approval.Verify), "verify", "", "email, to have each decision confirmed by a code or a sign-in; sso, by single sign-on; or none, to print the links even of those to whom Sayso sends them")
	flags.StringVar(&a.receipt, "receipt", "", "write the signed receipt to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"reason", "details", "policy", "verify", "receipt", "then", "stand-in"} {
			if flags.Changed(name) && !a.approving { // or a gate would open for any answer
				return fmt.Errorf("--%s is for an approval: add --approval", name)
			}
		}
		if err := a.checkFlags(); err != nil {
			return err
		}
		if err := a.compose(strings.Join(args, "")); err != nil {
			return err
		}
		if err := a.readAttachments(); err != nil {
			return err
		}
		return a.start(cmd, args)
	}
	return cmd
}

// checkFlags refuses those that do not go together.
func (a *asking) checkFlags() error {
	fromStdin := a.flagsOnStdin()
	switch {
	case len(fromStdin) > 1:
		return fmt.Errorf("%s: stdin can be read only once, so give a file to all but one of them", strings.Join(fromStdin, " and "))
	case a.dryRun && (a.approving || a.wait): // or a gate would open with no answer at all
		return errors.New("--dry-run asks nobody, so it cannot go with --approval or --wait")
	case a.listing.writtenIn != "" && a.listing.path == "":
		return errors.New("--sheet-locale is for a spreadsheet: add --recipients")
	}
	return a.checkLinksFile()
}

func (a *asking) flagsOnStdin() []string {
	given := []string{"--schema " + a.schema, "--details " + a.details, "--prefill " + a.prefill, "--recipients " + a.listing.path}
	for _, path := range a.attach {
		given = append(given, "--attach "+path)
	}
	return slices.DeleteFunc(given, func(flag string) bool { return !strings.HasSuffix(flag, " -") })
}

// start reads the sheet before it opens any data, unless the sheet's fields are those of a request in that data.
func (a *asking) start(cmd *cobra.Command, args []string) error {
	if a.url == "" && a.in.Revises != "" {
		return a.with(true, slog.LevelWarn, a.reviseLocally)(cmd, args)
	}
	if err := a.readSheet(cmd.Context(), nil); err != nil {
		return err
	}
	if a.dryRun {
		return a.printJSON(a.in)
	}
	if a.url == "" {
		return a.with(true, slog.LevelWarn, a.runLocally)(cmd, args)
	}
	server, err := a.clientFor(a.url)
	if err != nil {
		return err
	}
	return a.run(cmd.Context(), remote{server})
}

// compose turns the flags into the request.
func (a *asking) compose(title string) (err error) {
	a.in.Title = title
	if a.expiresIn != "" {
		a.in.ExpiresIn, err = wire.ParseExpiry(a.expiresIn)
		if err != nil {
			return fmt.Errorf("--expires-in: %w", err)
		}
	}
	addRecipients(&a.in, a.lineup.people)
	if err := a.composeRevision(); err != nil {
		return err
	}
	a.in.Prefill, err = a.readObject("--prefill", a.prefill)
	if err != nil {
		return err
	}
	a.in.Schema, err = a.readJSON("--schema", a.schema)
	if err != nil || !a.approving {
		return err
	}
	a.wait, a.in.Approval = true, &a.approval
	if a.receipt != "" { // before anyone takes the trouble to approve
		if err := checkWritable(a.receipt); err != nil {
			return fmt.Errorf("--receipt: cannot write %s: %w", a.receipt, errors.Unwrap(err))
		}
	}
	if a.policy != "" {
		if err := readPolicies(a.policy, &a.approval); err != nil {
			return err
		}
	}
	a.approval.Details, err = a.readJSON("--details", a.details)
	return err
}

func (a *asking) runLocally(ctx context.Context, sayso *app.App, _ []string) (err error) {
	if err := sayso.OfferGroups(ctx); err != nil {
		return err
	}
	b := local{sayso.Presenter(), identity.Local()}
	if !a.wait {
		if _, err := sayso.Served(ctx); err != nil { // which records where the links will lead
			return err
		}
		defer func() {
			if a.requestID != "" {
				err = cmp.Or(err, a.tellWhatIsLeft(context.WithoutCancel(ctx), sayso, b))
			}
		}()
	}
	if a.wait || (a.in.SendEmail || a.in.Revises != "") && sayso.CanDeliver() { // only a leader sends notices
		stop, err := sayso.StandBy(ctx)
		if err != nil {
			return err
		}
		defer stop()
	}
	return a.run(ctx, b)
}

func (a *asking) run(ctx context.Context, b backend) error {
	created, err := a.create(ctx, b)
	if err != nil {
		return a.tellOfRefusal(a.lineup.blame(a.explainMode(err)))
	}
	a.requestID, a.asked = created.RequestID, len(created.Links)
	closing := wire.CloseInput{Target: wire.Target{RequestID: a.requestID}}
	if err := a.announce(context.WithoutCancel(ctx), b, created); err != nil {
		return fmt.Errorf("%s has been made, but: %w", a.requestID, err)
	}
	if len(created.Links) > 0 && !slices.ContainsFunc(created.Links, func(l wire.Link) bool { return l.URL != "" || l.Delivers() }) {
		_, err := b.Close(ctx, closing)
		return cmp.Or(err, errors.New("no link could be sent in time, so nobody has one, and the request is closed: see the warnings, and check the addresses"))
	}
	var status wire.Status
	if a.wait {
		status, err = a.await(ctx, b, a.requestID)
	}
	interrupted := ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	if interrupted {
		_, err = b.Close(ctx, closing)
	}
	switch {
	case err != nil, status.Erased: // there is no more to be read
	case a.isCrowd():
		status, err = a.crowdStatus(ctx, b)
	case interrupted || !a.wait:
		status, err = wholeStatus(ctx, b, a.requestID)
	}
	if err != nil {
		return err
	}
	if a.receipt != "" && status.Receipt != "" {
		if err := asCaller(func() error { return os.WriteFile(a.receipt, []byte(status.Receipt+"\n"), 0o600) }); err != nil {
			return fmt.Errorf("--receipt: %w", err)
		}
	}
	if a.links != "-" {
		if err := a.printJSON(status); err != nil {
			return err
		}
	}
	if interrupted && status.Verdict == wire.VerdictApproved { // whoever interrupts does not want it to go on
		return exitCode(4)
	}
	return a.outcome(status)
}

// outcome succeeds only on what was asked for, spelt out: a gate must not open on a reply that it does not understand.
func (a *asking) outcome(s wire.Status) error {
	switch {
	case s.Status == wire.StatusExpired, s.Status == wire.StatusClosed:
		return exitCode(4)
	case s.Verdict == wire.VerdictDeclined, s.Status == wire.StatusComplete && s.Counts.Declined == s.Counts.Asked:
		return exitCode(3)
	case a.approving && (s.Verdict != wire.VerdictApproved || a.receipt != "" && s.Receipt == ""), a.wait && s.Status != wire.StatusComplete:
		return errors.New("the server's reply is not one that Sayso gives; check --url")
	}
	return nil
}
