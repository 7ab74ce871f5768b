package keys

import (
	"context"
	"net/url"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// auditSettings has an action audited with what it changed of a key's settings. before is zero for a new key.
func auditSettings(act *identity.Act, before, after store.Key) {
	changes := settingsOf(before).ChangesTo(settingsOf(after))
	for i, c := range changes {
		if c.Setting != wire.KeyWebhookURL {
			continue
		}
		changes[i].From, changes[i].To = withoutSecrets(c.From), withoutSecrets(c.To)
		if changes[i].From == changes[i].To {
			changes[i].To += " (another URL there)"
		}
	}
	act.Done(after.Name)
	act.Changed(changes, wire.KeyOwner, wire.KeyAllowRecipients)
}

func settingsOf(key store.Key) wire.KeySettings { return describe(key).Settings() }

// withoutSecrets leaves only the origin of a webhook's URL, since receivers put secrets in its user, its path and its query.
func withoutSecrets(webhookURL string) string {
	u, err := url.Parse(webhookURL)
	if err != nil || webhookURL == "" {
		return ""
	}
	origin := u.Scheme + "://" + u.Host
	if origin == webhookURL {
		return origin
	}
	return origin + "/…"
}

// closedLately returns what an actor's action on a key has closed, if that was the last thing done to the key, and just now.
// It is for a repeat, which itself finds nothing left to close.
func (s *Service) closedLately(ctx context.Context, key store.Key, actor string, action identity.Action) (closed []wire.Closure, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		var last store.AuditEntry
		err := tx.EachAuditEntryOf(key.Name, func(e store.AuditEntry) bool {
			last = e
			return false
		})
		if err != nil || last.Action != string(action) || last.Actor != actor || !s.isRecent(last.At) {
			return err
		}
		const page = 500
		for after := last.Seq; ; {
			entries, err := tx.AuditEntriesAfter(after, page)
			for _, e := range entries {
				after = e.Seq
				if e.KeySeq == key.Seq && e.Action == string(identity.RequestsClose) && e.Actor == actor && e.Cause != "" {
					closed = append(closed, wire.Closure{RequestID: e.Target, Cause: e.Cause})
				}
			}
			if len(entries) < page {
				return err
			}
		}
	})
	return closed, err
}
