package wire

import (
	"reflect"

	"sayso/app/fault"
)

// enums returns, for each type that is a closed set, a list of all its constants. A test holds them to the source.
func enums() []any {
	return []any{
		[]Mode{ModeForm, ModeApproval},
		RequestStatuses(),
		[]Verdict{VerdictPending, VerdictApproved, VerdictDeclined, VerdictExpired, VerdictClosed},
		[]Decision{DecisionAnswered, DecisionApproved, DecisionDeclined, DecisionDelegated},
		[]Verification{VerifyNone, VerifyLink, VerifyEmail, VerifySSO},
		[]EmailStatus{EmailOff, EmailNoAddress, EmailLater, EmailQueued, EmailSent, EmailLimit, EmailFailed, EmailUnknown},
		[]Vacancy{SeatRemoved, SeatReplaced, SeatDelegated, SeatReassigned, SeatUndelivered, SeatErased},
		[]LinkStatus{LinkOpen, LinkAnswered},
		[]PartFormat{PartText, PartJSON},
		[]EventType{EventSubmitted, EventAdvanced, EventCompleted, EventExpired, EventClosed},
		[]DeliveryKind{DeliveryWebhook, DeliveryMail, DeliverySlack, DeliveryMattermost, DeliveryTeams, DeliveryNtfy, DeliveryBridge},
		[]DeliveryState{DeliveryQueued, DeliveryRetrying, DeliveryDelivered, DeliveryFailed, DeliverySkipped},
		[]MailPurpose{MailInvitation, MailReminder, MailScheduledReminder, MailCode, MailDraftLink, MailAbuseReport, MailOwnerNotice, MailEnded},
		[]AudienceKind{AudienceNamed, AudienceOpen, AudienceChat},
		[]NotifyWhen{NotifyOff, NotifyEach, NotifyComplete},
		[]Until{UntilAnswer, UntilEnd},
		[]ExportFormat{FormatCSV, FormatJSONL},
		[]Doubt{DoubtInText, DoubtOffered, DoubtSeveral},
		[]GateDecision{GateAllow, GateDeny, GatePending},
		fault.Codes(),
	}
}

// enumOf returns a type's values as a JSON list, or nil if it is no closed set.
func enumOf(t reflect.Type) JSON {
	for _, values := range enums() {
		if reflect.TypeOf(values).Elem() == t {
			return Encode(values)
		}
	}
	return nil
}
