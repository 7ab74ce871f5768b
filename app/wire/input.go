package wire

// CreateInput describes a request. Only Title is required, and not even that where it Revises another.
type CreateInput struct {
	Input          `json:"-"`
	Title          string            `json:"title"`
	Mode           Mode              `json:"mode,omitzero"`
	Requester      string            `json:"requester,omitzero"`
	Description    string            `json:"description,omitzero"`
	Audience       *Audience         `json:"audience,omitzero"`
	Schema         JSON              `json:"schema,omitzero"`
	Sections       []Section         `json:"sections,omitzero"`
	Prefill        JSON              `json:"prefill,omitzero"`
	Approval       *Approval         `json:"approval,omitzero"`
	Attachments    []AttachmentInput `json:"attachments,omitzero"`
	Revises        string            `json:"revises,omitzero"`
	Editable       []string          `json:"editable,omitzero"`
	SendEmail      bool              `json:"sendEmail,omitzero"`
	Reminders      []Duration        `json:"reminders,omitzero"`
	ExpiresIn      Expiry            `json:"expiresIn,omitzero"`
	Retention      Duration          `json:"retention,omitzero"`
	WebhookURL     string            `json:"webhookUrl,omitzero"`
	NotifyEmail    NotifyWhen        `json:"notifyEmail,omitzero"`
	Locale         string            `json:"locale,omitzero"`
	Theme          JSON              `json:"theme,omitzero" holds:"theme"`
	Metadata       JSON              `json:"metadata,omitzero" holds:"object"`
	IdempotencyKey string            `json:"idempotencyKey,omitzero"`
}

// InChat reports whether the request is for the agent's own user.
func (in CreateInput) InChat() bool { return in.Audience != nil && in.Audience.Kind == AudienceChat }

// IsApproval reports whether the request asks for a decision.
func (in CreateInput) IsApproval() bool { return in.Approval != nil || in.Mode == ModeApproval }

// NotifyWhen says when a key's owner is told by mail.
type NotifyWhen string

// At no time, at each response, or at the end.
const (
	NotifyOff      NotifyWhen = "off"
	NotifyEach     NotifyWhen = "each"
	NotifyComplete NotifyWhen = "complete"
)

// Audience says who is asked.
type Audience struct {
	Kind           AudienceKind `json:"kind,omitzero"`
	Recipients     []Recipient  `json:"recipients,omitzero"`
	MaxSubmissions *int         `json:"maxSubmissions,omitzero"`
}

// AudienceKind says how those who are asked get the request.
type AudienceKind string

// The kinds of audience.
const (
	AudienceNamed AudienceKind = "named"
	AudienceOpen  AudienceKind = "open"
	AudienceChat  AudienceKind = "chat"
)

// Recipient is a person who gets a link of their own.
type Recipient struct {
	Name     string `json:"name,omitzero"`
	Email    string `json:"email,omitzero"`
	Locale   string `json:"locale,omitzero"`
	TimeZone string `json:"timeZone,omitzero"`
	Prefill  JSON   `json:"prefill,omitzero"`
	// Group stands for its members, in place of a name and an address.
	Group string `json:"group,omitzero"`
	// In an approval: the stage, where none is the first, and for a stand-in how long after it began they are asked.
	Stage *int     `json:"stage,omitzero"`
	After Duration `json:"after,omitzero"`
}

// StageNumber takes 0 for the first stage, since some models fill in every field.
func (r Recipient) StageNumber() int {
	if r.Stage == nil || *r.Stage == 0 {
		return 1
	}
	return *r.Stage
}

// Section groups top-level fields under a heading.
type Section struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitzero"`
	Fields      []string `json:"fields"`
}

// Target names the request that an operation is about. REST takes it from the path.
type Target struct {
	RequestID string `json:"requestId,omitzero"`
}

// SetID names the request.
func (t *Target) SetID(id string) { t.RequestID = id }

// StatusInput asks for a request's status.
type StatusInput struct {
	Input `json:"-"`
	Target
	Cursor  string  `json:"cursor,omitzero"`
	Limit   *int    `json:"limit,omitzero"`
	Wait    float64 `json:"wait,omitzero"`
	Until   Until   `json:"until,omitzero"`
	Receipt bool    `json:"receipt,omitzero"`
	Summary bool    `json:"summary,omitzero"`

	PendingCursor string `json:"pendingCursor,omitzero"`
	// These read on in a value that was cut.
	ResponseID string `json:"responseId,omitzero"`
	Pointer    string `json:"pointer,omitzero"`
	Offset     int    `json:"offset,omitzero"`
}

// WantsPart reports whether the call reads one value, in place of a page.
func (in StatusInput) WantsPart() bool {
	return in.ResponseID != "" || in.Pointer != "" || in.Offset != 0
}

// Until is what a status call waits for.
type Until string

// The next response, or the request's end.
const (
	UntilAnswer Until = "answer"
	UntilEnd    Until = "end"
)

// MaxWaitSeconds is the longest that a call waits. Clients give up on a silent one at 60.
const MaxWaitSeconds = 50

// ListInput asks for a page of requests.
type ListInput struct {
	Input  `json:"-"`
	Status RequestStatus `json:"status,omitzero"`
	Query  string        `json:"query,omitzero"`
	Cursor string        `json:"cursor,omitzero"`
	Limit  *int          `json:"limit,omitzero"`
}

// UpdateInput changes a request. What it leaves out stays as it is.
type UpdateInput struct {
	Input `json:"-"`
	Target
	Title              *string     `json:"title,omitzero"`
	Description        *string     `json:"description,omitzero"`
	Schema             JSON        `json:"schema,omitzero"`
	Sections           []Section   `json:"sections,omitzero"`
	Reason             *string     `json:"reason,omitzero"`
	Theme              JSON        `json:"theme,omitzero" holds:"theme"`
	ExpiresIn          Expiry      `json:"expiresIn,omitzero"`
	NotifyEmail        NotifyWhen  `json:"notifyEmail,omitzero"`
	AddRecipients      []Recipient `json:"addRecipients,omitzero"`
	RemoveRecipientIDs []string    `json:"removeRecipientIds,omitzero"`
	Reissue            []Reissue   `json:"reissue,omitzero"`
	// SendEmail says whether the links that this update adds or replaces are sent.
	SendEmail *bool `json:"sendEmail,omitzero"`
}

// Reissue replaces a recipient's link, and their name and address where those are given.
type Reissue struct {
	RecipientID string `json:"recipientId"`
	Name        string `json:"name,omitzero"`
	Email       string `json:"email,omitzero"`
}

// RemindInput mails a reminder to some of a request's recipients, or to all who are silent.
type RemindInput struct {
	Input `json:"-"`
	Target
	RecipientIDs []string `json:"recipientIds,omitzero"`
}

// CloseInput ends a request.
type CloseInput struct {
	Target
	Erase bool `json:"erase,omitzero"`
}
