package wire

// Mode is the kind of a request.
type Mode string

// The modes.
const (
	ModeForm     Mode = "form"
	ModeApproval Mode = "approval"
)

// RequestStatus is how far a request has come.
type RequestStatus string

// The statuses. The last three are final.
const (
	StatusPending  RequestStatus = "pending"
	StatusPartial  RequestStatus = "partial"
	StatusComplete RequestStatus = "complete"
	StatusExpired  RequestStatus = "expired"
	StatusClosed   RequestStatus = "closed"
)

// RequestStatuses returns them all.
func RequestStatuses() []RequestStatus {
	return []RequestStatus{StatusPending, StatusPartial, StatusComplete, StatusExpired, StatusClosed}
}

// Final reports whether the status will never change.
func (s RequestStatus) Final() bool { return s != StatusPending && s != StatusPartial }

// Verdict is what an approval has come to. A form has none.
type Verdict string

// The verdicts. All but the first are final.
const (
	VerdictPending  Verdict = "pending"
	VerdictApproved Verdict = "approved"
	VerdictDeclined Verdict = "declined"
	VerdictExpired  Verdict = "expired"
	VerdictClosed   Verdict = "closed"
)

// Decision is what one person does with a request.
type Decision string

// The decisions. A form is answered and an approval approved; either can be declined.
// Passing a seat on is confirmed like a decision, but makes no response.
const (
	DecisionAnswered  Decision = "answered"
	DecisionApproved  Decision = "approved"
	DecisionDeclined  Decision = "declined"
	DecisionDelegated Decision = "delegated"
)

// Verification is how a decision is to be verified, or how a response was.
type Verification string

// The verifications.
const (
	VerifyNone  Verification = "none"
	VerifyLink  Verification = "link"
	VerifyEmail Verification = "email"
	VerifySSO   Verification = "sso"
)

// EmailStatus is what became of a notice to a recipient, by mail or on another channel.
type EmailStatus string

// The states of such a notice.
const (
	EmailOff       EmailStatus = "off"
	EmailNoAddress EmailStatus = "no address"
	EmailLater     EmailStatus = "later" // once their turn has come
	EmailQueued    EmailStatus = "queued"
	EmailSent      EmailStatus = "sent"
	EmailLimit     EmailStatus = "limit"
	EmailFailed    EmailStatus = "failed"
	EmailUnknown   EmailStatus = "unknown" // the channel has nobody with the address; never said of mail
)

// Undeliverable reports whether the notice has not gone, and will not.
func (s EmailStatus) Undeliverable() bool { return s == EmailFailed || s == EmailUnknown }

// OnItsWay reports whether the notice has not gone yet, and will be tried.
func (s EmailStatus) OnItsWay() bool { return s == EmailQueued || s == EmailLimit }

// DeliveryState is how a webhook or a mail stands.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryQueued    DeliveryState = "queued"
	DeliveryRetrying  DeliveryState = "retrying"
	DeliveryDelivered DeliveryState = "delivered"
	DeliveryFailed    DeliveryState = "failed"
	DeliverySkipped   DeliveryState = "skipped"
)
