package identity

// Action is something that a principal can set out to do. The audit log has these names, which are those of the commands.
type Action string

// What is done with requests, and by agents. Each reaches no further than Act.Keys.
const (
	RequestsRead Action = "requests read"
	// RequestsInspect is a look at what an agent is not shown, such as a request's history, or at the requests of several keys.
	RequestsInspect Action = "requests inspect"
	// AnswersRead is a look at what people answered. It is audited unless a key looked, or the same reader has just been shown the same.
	AnswersRead      Action = "answers read"
	RequestsDraft    Action = "requests draft"
	RequestsCreate   Action = "requests create"
	RequestsUpdate   Action = "requests update"
	RequestsExtend   Action = "requests extend"
	RequestsReassign Action = "requests reassign"
	RequestsRemind   Action = "requests remind"
	RequestsClose    Action = "requests close"
	RequestsDelete   Action = "requests delete"
	RequestsExport   Action = "requests export"
	RequestsReceipt  Action = "requests receipt"
	RequestsDownload Action = "requests download"
	FilesUpload      Action = "files upload"
	DeliveriesList   Action = "deliveries list"
	DeliveriesRetry  Action = "deliveries retry"
	EventsRead       Action = "events read"
	TasksChange      Action = "tasks change"
	UsageAdd         Action = "usage add"
	GatesRead        Action = "gates read"
	GatesInspect     Action = "gates inspect"
	GatesAsk         Action = "gates ask"
	GatesRelease     Action = "gates release"
	// ReportsList shows the reports about the requests of Act.Keys, and ReportsRead marks those, and no others, as read.
	ReportsList Action = "reports list"
	ReportsRead Action = "reports read"
	// KeysList shows the name and policy of each of Act.Keys. A key's other settings are for whoever may KeysInspect.
	KeysList Action = "keys list"
)

// What concerns all keys.
const (
	// KeysInspect shows all that there is to a key, with its webhook and its OAuth clients.
	KeysInspect       Action = "keys inspect"
	KeysCreate        Action = "keys create"
	KeysUpdate        Action = "keys update"
	KeysRotate        Action = "keys rotate"
	KeysRotateLeaked  Action = "keys rotate --leaked"
	KeysRevoke        Action = "keys revoke"
	KeysClientsRevoke Action = "keys clients --revoke"
	// PeopleSearch finds what is held about a person.
	PeopleSearch  Action = "people search"
	PeopleExport  Action = "people export"
	PeopleErase   Action = "people erase"
	MentionShow   Action = "people mention show"
	MentionDelete Action = "people mention delete"
	ReportsErase  Action = "reports erase"
	UsageRead     Action = "usage read"
	AuditRead     Action = "audit read"
	SignInsRead   Action = "sign-ins read"
	AdminLink     Action = "admin link"
	AdminSignOut  Action = "admin sign-out"
	Backup        Action = "backup"
	Restore       Action = "restore"
	Purge         Action = "purge"
)

// effect says what kind of transaction an action takes.
type effect uint8

const (
	reads effect = iota
	// discloses only reads, but for anyone other than a key it has an audit entry to write.
	discloses
	changes
)

// permission says who may take an action.
type permission struct {
	roles  role
	effect effect
	// words follow "may" in a refusal. An action that only keys take has none.
	words string
}

// managers look after requests: an admin those of all keys, and a member those of their own.
const managers = roleAdmin | roleMember

// permissions has nothing for an unknown action, which therefore nobody may take.
var permissions = map[Action]permission{
	RequestsDraft:  {roleKey, reads, ""},
	EventsRead:     {roleKey, reads, ""},
	GatesRead:      {roleKey, reads, ""},
	RequestsCreate: {roleKey, changes, ""},
	FilesUpload:    {roleKey, changes, ""},
	TasksChange:    {roleKey, changes, ""},
	UsageAdd:       {roleKey, changes, ""},
	GatesRelease:   {roleKey, changes, ""},

	RequestsRead:     {roleKey | managers, reads, "see requests"},
	AnswersRead:      {roleKey | managers, discloses, "read answers"},
	RequestsExport:   {roleKey | managers, discloses, "export answers"},
	RequestsReceipt:  {roleKey | managers, discloses, "download a receipt"},
	RequestsDownload: {roleKey | managers, discloses, "download files"},
	RequestsUpdate:   {roleKey | managers, changes, "change a request"},
	RequestsRemind:   {roleKey | managers, changes, "send reminders"},
	RequestsClose:    {roleKey | managers, changes, "close a request"},
	RequestsDelete:   {roleKey | managers, changes, "delete a request"},
	DeliveriesRetry:  {roleKey | managers, changes, "retry deliveries"},

	RequestsInspect:  {managers, reads, "see requests"},
	DeliveriesList:   {managers, reads, "see deliveries"},
	ReportsList:      {managers, reads, "see reports"},
	KeysList:         {managers, reads, "see keys"},
	RequestsExtend:   {managers, changes, "extend a request"},
	RequestsReassign: {managers, changes, "reassign a seat"},
	ReportsRead:      {managers, changes, "mark reports as read"},

	GatesInspect: {roleAdmin | roleGateMember, reads, "see gates"},
	AuditRead:    {roleAdmin | roleAuditor, reads, "read the audit log"},

	KeysInspect:       {roleAdmin, reads, "see a key's settings"},
	PeopleSearch:      {roleAdmin, reads, "look a person up"},
	UsageRead:         {roleAdmin, reads, "see how agents use the tools"},
	SignInsRead:       {roleAdmin, reads, "see who is signed in"},
	KeysCreate:        {roleAdmin, changes, "create a key"},
	KeysUpdate:        {roleAdmin, changes, "change a key"},
	KeysRotate:        {roleAdmin, changes, "rotate a key"},
	KeysRotateLeaked:  {roleAdmin, changes, "rotate a key"},
	KeysRevoke:        {roleAdmin, changes, "revoke a key"},
	KeysClientsRevoke: {roleAdmin, changes, "sign a key's client out"},
	PeopleExport:      {roleAdmin, changes, "export a person's data"},
	PeopleErase:       {roleAdmin, changes, "erase a person's data"},
	MentionShow:       {roleAdmin, changes, "see where a person is mentioned"},
	MentionDelete:     {roleAdmin, changes, "delete a mention of a person"},
	ReportsErase:      {roleAdmin, changes, "erase what a report keeps"},
	AdminLink:         {roleAdmin, changes, "make a sign-in link"},
	AdminSignOut:      {roleAdmin, changes, "sign others out"},
	Backup:            {roleAdmin, changes, "make a backup"},
	Restore:           {roleAdmin, changes, "restore a backup"},
	Purge:             {roleAdmin, changes, "purge what is past its retention"},
}
