package retention

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"

	"sayso/app/results"
	"sayso/app/wire"
	"sayso/render"
	"sayso/store"
)

// findInOpenDrafts returns the saved drafts of open links that hold an address.
func (s *Service) findInOpenDrafts(ctx context.Context, address *regexp.Regexp) (found []place, err error) {
	for after, more := int64(0), true; more && err == nil; {
		err = s.core.Read(ctx, func(tx *store.Tx) error {
			versions, err := tx.OpenDraftVersionsAfter(after, draftBatch)
			more = len(versions) == draftBatch
			for _, v := range versions {
				after = v.Seq
				typed, err := typedIn(tx, v)
				if err != nil {
					return err
				}
				at := place{requestSeq: v.RequestSeq, draftSeq: v.DraftSeq}
				if mentions(typed, address) && !slices.Contains(found, at) {
					found = append(found, at)
				}
			}
			return err
		})
	}
	return found, err
}

func mentions(typed url.Values, address *regexp.Regexp) bool {
	for _, texts := range typed {
		if slices.ContainsFunc(texts, address.MatchString) {
			return true
		}
	}
	return false
}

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
