package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"sayso/app/sheet"
	"sayso/app/wire"

	"github.com/spf13/pflag"
)

// lineup is who the flags of sayso ask name, in the order that they were given.
type lineup struct {
	people []wire.Recipient
	// laterStages counts those after the first. lastStage is that of whoever was named last, or nil for the first.
	laterStages int
	lastStage   *int
}

func (l *lineup) addFlags(flags *pflag.FlagSet) {
	flags.Func("to", "a `person` to ask, as 'Name <address>', an address, a name or group:NAME; repeat it for more", l.to)
	flags.Func("then", "the `people` of an approval's next stage, comma-separated; repeat it for more stages", l.then)
	flags.Func("stand-in", "a time and a person, as `4h=PERSON`, who is asked too if the stage named last is still open after that time", l.standIn)
}

func (l *lineup) to(person string) error {
	if err := refuseFile(person); err != nil {
		return err
	}
	l.lastStage = nil
	l.people = append(l.people, recipientOf(person))
	return nil
}

func (l *lineup) then(people string) error {
	l.laterStages++
	l.lastStage = new(l.laterStages + 1)
	return l.addAll(people, 0)
}

func (l *lineup) standIn(value string) error {
	wait, people, found := strings.Cut(value, "=")
	if !found {
		return errors.New("use a duration, = and a person, such as 4h=lee@example.com")
	}
	after, err := wire.ParseDuration(wait)
	if err != nil {
		return err
	}
	return l.addAll(people, after)
}

func (l *lineup) addAll(list string, after wire.Duration) error {
	people := wire.SplitAddresses(list)
	if len(people) == 0 {
		return errors.New("it names nobody")
	}
	for _, person := range people {
		if err := refuseFile(person); err != nil {
			return err
		}
		recipient := recipientOf(person)
		recipient.Stage, recipient.After = l.lastStage, after
		l.people = append(l.people, recipient)
	}
	return nil
}

func recipientOf(person string) wire.Recipient {
	if _, isGroup := wire.NamedGroup(person); isGroup || strings.ContainsAny(person, "@<") {
		return wire.Recipient{Email: person}
	}
	return wire.Recipient{Name: person}
}

// refuseFile keeps a list of people from being asked as one person with the file's name.
func refuseFile(person string) error {
	path := strings.TrimPrefix(strings.TrimSpace(person), "@") // as curl names a file
	info, err := os.Stat(path)
	_, _, isAddress := wire.ParseAddress(person)
	isFile := err == nil && !info.IsDir() && !isAddress
	switch {
	case sheet.IsWorkbook(path):
		return errors.New("this is a spreadsheet, not a person; to ask the people in it, save it as CSV and give that to --recipients")
	case sheet.IsSpreadsheet(path), isFile, path == "-":
		return fmt.Errorf("this is a file, not a person; to ask the people in it, use --recipients %s", path)
	}
	return nil
}

// addRecipients has the request delivered as soon as one of its people has an address.
func addRecipients(in *wire.CreateInput, people []wire.Recipient) {
	if len(people) == 0 {
		return
	}
	if in.Audience == nil {
		in.Audience = &wire.Audience{Kind: wire.AudienceNamed}
	}
	in.Audience.Recipients = append(in.Audience.Recipients, people...)
	for _, person := range people {
		in.SendEmail = in.SendEmail || person.Email != ""
	}
}

// blame has the faults in a person name the flag that gave that person.
func (l *lineup) blame(err error) error {
	for i, person := range l.people {
		flag := "--to"
		if person.After > 0 {
			flag = "--stand-in"
		} else if person.Stage != nil {
			flag = "--then"
		}
		blameFlag(err, fmt.Sprint("/audience/recipients/", i), flag)
	}
	return err
}

// readPolicies reads one policy for all stages, or one for each.
func readPolicies(text string, into *wire.Approval) error {
	var policies []wire.Policy
	for item := range strings.SplitSeq(text, ",") {
		policy, err := wire.ParsePolicy(item)
		if err != nil {
			return fmt.Errorf("--policy: %w", err)
		}
		policies = append(policies, policy)
	}
	if len(policies) == 1 {
		into.Policy = policies[0]
	} else {
		into.StagePolicies = policies
	}
	return nil
}
