package present

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jonboulle/clockwork"

	"sayso/app/ask"
	"sayso/app/config"
	"sayso/app/core"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/store"
)

// FuzzCut holds that a response of any shape fits as valid JSON, and that its parts give back the whole.
// Each * in the answer stands for many copies of a filler, since the fuzzer's own texts are short.
func FuzzCut(f *testing.F) {
	const room = 9800
	c := fuzzCore(f)
	s := Presenter{Ask: ask.New(c), Results: results.New(c), Room: room}
	f.Add(`{"a":"*","b/~":["*",{"c":"*"}],"d":1}`, "é<", uint16(2000), "*")
	f.Add(`{"rows":[*0],"*":1}`, "1,", uint16(3000), "")
	f.Add(`{"a":"*","b":{*"":0}}`, "", uint16(0), "fine")
	f.Fuzz(func(t *testing.T, shape, filler string, copies uint16, comment string) {
		if (strings.Count(shape+comment, "*")+1)*len(filler)*int(copies) > 10*room {
			return
		}
		grow := strings.NewReplacer("*", strings.Repeat(filler, int(copies))).Replace
		data, comment := jsontree.Stored(grow(shape)), strings.ToValidUTF8(grow(comment), "")
		if !data.Is(jsontree.Object) || utf8.RuneCountInString(comment) > ask.MaxComment {
			return
		}
		id := answered(t, c, data, comment)
		status := func(in wire.StatusInput) wire.Status {
			in.RequestID = id
			out, err := s.Status(t.Context(), identity.Local(), in)
			if err != nil || sizeOf(out) > room {
				t.Fatalf("%.100q gives %d bytes, %v", in.Pointer, sizeOf(out), err)
			}
			return out
		}
		r := status(wire.StatusInput{}).Responses[0]
		got, gotComment := jsontree.Stored(string(r.Data)), r.Comment
		for _, pointer := range r.Cut {
			var pieces []string
			part := &wire.Part{}
			for more := true; more; more = part.NextOffset > 0 {
				part = status(wire.StatusInput{ResponseID: r.ResponseID, Pointer: pointer, Offset: part.NextOffset}).Part
				pieces = append(pieces, part.Text)
			}
			switch text := strings.Join(pieces, ""); {
			case pointer == partComment:
				gotComment = text
			case pointer == partData:
				got = jsontree.Stored(text)
			case got.Find(pointer) == nil:
				if !slices.ContainsFunc(r.Cut, func(outer string) bool { return strings.HasPrefix(pointer, outer+"/") }) {
					t.Fatalf("%.100q is not in what is left", pointer)
				}
			case part.Format == "text":
				*got.Find(pointer) = *jsontree.NewString(text)
			default:
				*got.Find(pointer) = *jsontree.Stored(text)
			}
		}
		whole, err := s.Ask.Status(t.Context(), identity.Local(), wire.StatusInput{Target: wire.Target{RequestID: id}}, nil)
		if succeeds(t, err); string(got.JSON()) != string(data.JSON()) || gotComment != whole.Responses[0].Comment {
			t.Fatalf("the parts %.100q do not give back the whole", r.Cut)
		}
	})
}

func succeeds(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func fuzzCore(t testing.TB) *core.Core {
	t.Helper()
	dir, settings := t.TempDir(), config.Default()
	settings.Limits.Enabled = false
	succeeds(t, keyring.Create(filepath.Join(dir, keyring.FileName)))
	keys, err := keyring.Load(filepath.Join(dir, keyring.FileName))
	succeeds(t, err)
	db, err := store.Open(t.Context(), store.Source{Dir: dir}, store.Secret{Key: keys.StorageSecret()}, store.Options{})
	succeeds(t, err)
	t.Cleanup(func() { succeeds(t, db.Close()) })
	return core.New(core.Parts{DB: db, Keyring: keys, Locales: locale.NewSet(), Clock: clockwork.NewFakeClock(), Log: slog.New(slog.DiscardHandler), Config: settings})
}

// answered returns the id of a new request with one response, which no schema has had to accept.
func answered(t *testing.T, c *core.Core, data *jsontree.Value, comment string) string {
	t.Helper()
	created, err := ask.New(c).Create(t.Context(), identity.Local(), wire.CreateInput{Title: "a", Audience: &wire.Audience{Kind: wire.AudienceOpen}})
	succeeds(t, err)
	succeeds(t, identity.Do(t.Context(), c, identity.Local(), identity.RequestsUpdate, func(act *identity.Act) error {
		r, err := lifecycle.Find(c, act, created.RequestID)
		if err != nil {
			return err
		}
		return r.Respond(&store.Response{
			ID: keyring.NewID("rsp"), RequestSeq: r.Seq, SubmittedAt: r.Now, Decision: string(wire.DecisionAnswered), Data: string(data.JSON()), Comment: comment,
		})
	}))
	return created.RequestID
}
