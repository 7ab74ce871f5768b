package identity

// Action is something that a principal can set out to do. The audit log has these names, which are those of the commands.
type Action string

// The actions.
const (
	RequestsRead     Action = "requests read"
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
	DeliveriesRetry  Action = "deliveries retry"
	EventsRead       Action = "events read"
	TasksChange      Action = "tasks change"
	UsageAdd         Action = "usage add"
	GatesRead        Action = "gates read"
	GatesAsk         Action = "gates ask"
	GatesRelease     Action = "gates release"

	// Inspect is any look at what concerns all keys.
	Inspect           Action = "inspect"
	KeysCreate        Action = "keys create"
	KeysUpdate        Action = "keys update"
	KeysRotate        Action = "keys rotate"
	KeysRotateLeaked  Action = "keys rotate --leaked"
	KeysRevoke        Action = "keys revoke"
	KeysClientsRevoke Action = "keys clients --revoke"
	PeopleExport      Action = "people export"
	PeopleErase       Action = "people erase"
	MentionShow       Action = "people mention show"
	MentionDelete     Action = "people mention delete"
	ReportsRead       Action = "reports read"
	AdminLink         Action = "admin link"
	AdminSignOut      Action = "admin sign-out"
	Backup            Action = "backup"
	Restore           Action = "restore"
	Purge             Action = "purge"
)

// effect says what kind of transaction an action takes.
type effect uint8

const (
	reads effect = iota
	// discloses only reads, but for an admin it has an audit entry to write.
	discloses
	changes
)

// permission says who may take an action. It is for nobody if the action is unknown.
func (a Action) permission() (role, effect) {
	switch a {
	case RequestsRead:
		return roleKey | roleAdmin, reads
	case RequestsExport, RequestsReceipt, RequestsDownload:
		return roleKey | roleAdmin, discloses
	case RequestsUpdate, RequestsRemind, RequestsClose, RequestsDelete, DeliveriesRetry:
		return roleKey | roleAdmin, changes
	case RequestsDraft, EventsRead, GatesRead:
		return roleKey, reads
	case RequestsCreate, FilesUpload, TasksChange, UsageAdd, GatesRelease:
		return roleKey, changes
	case Inspect:
		return roleAdmin, reads
	case RequestsExtend, RequestsReassign, KeysCreate, KeysUpdate, KeysRotate, KeysRotateLeaked, KeysRevoke, KeysClientsRevoke, PeopleExport, PeopleErase, ReportsRead,
		MentionShow, MentionDelete, AdminLink, AdminSignOut, Backup, Restore, Purge:
		return roleAdmin, changes
	}
	return 0, reads
}
