package retention

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"sayso/app/identity"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/render"
	"sayso/store"
)

// draftBatch is how many drafts' versions one read takes on, each of which may have megabytes.
const draftBatch = 20

// searchOpenDrafts judges each saved draft of an open link that has the address in any version.
func (f *search) searchOpenDrafts(ctx context.Context) error {
	judged := map[int64]bool{}
	for after, more := int64(0), true; more; {
		err := f.read(ctx, func(act *identity.Act) error {
			versions, err := act.Tx.OpenDraftVersionsAfter(after, draftBatch)
			more = len(versions) == draftBatch
			for _, v := range versions {
				after = v.Seq
				typed, err := typedIn(act.Tx, v)
				if err != nil {
					return err
				}
				if judged[v.DraftSeq] || !f.address.mentionedIn(valuesIn(typed)) {
					continue
				}
				judged[v.DraftSeq] = true
				if err := f.judgeDraft(act, v.DraftSeq); err != nil {
					return err
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *search) judgeDraft(act *identity.Act, seq int64) error {
	draft, draftErr := act.Tx.Draft(seq)
	values, valuesErr := valuesOfDraft(act.Tx, seq)
	if err := errors.Join(draftErr, valuesErr); err != nil {
		return err
	}
	return f.judge(act, Place{Kind: PlaceDraft, ID: draft.ID, requestSeq: draft.RequestSeq, draftSeq: seq}, values)
}

// valuesOfDraft returns what all its versions hold, since they are handed over and deleted together.
func valuesOfDraft(tx *store.Tx, seq int64) (values []string, err error) {
	versions, err := tx.DraftVersions(seq)
	for _, v := range versions {
		typed, err := typedIn(tx, v)
		if err != nil {
			return nil, err
		}
		values = append(values, valuesIn(typed)...)
	}
	return values, err
}

func valuesIn(typed url.Values) []string { return slices.Concat(slices.Collect(maps.Values(typed))...) }

// typedIn leaves out the page's nonce, with which the draft's link could be had.
func typedIn(tx *store.Tx, v store.DraftVersion) (url.Values, error) {
	post, err := tx.DraftPost(v.Seq)
	typed, _ := url.ParseQuery(post) // Encode wrote it
	typed.Del(render.InputNonce)
	return typed, err
}

func describeDrafts(tx *store.Tx, versions []store.DraftVersion, out *wire.Record) error {
	for _, v := range versions {
		typed, err := typedIn(tx, v)
		if err != nil {
			return err
		}
		out.Drafts = append(out.Drafts, wire.SavedDraft{SavedAt: v.SavedAt, Typed: typed})
	}
	return nil
}

// describeOpenDraft adds a draft of an open link to a record, with its files.
func describeOpenDraft(tx *store.Tx, seq int64, out *wire.Record) error {
	versions, versionsErr := tx.DraftVersions(seq)
	files, filesErr := tx.DraftFiles(seq)
	for _, f := range files {
		out.Unsent = append(out.Unsent, results.DescribeFile(f))
	}
	return errors.Join(versionsErr, filesErr, describeDrafts(tx, versions, out))
}
