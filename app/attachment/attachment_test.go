package attachment

import (
	"bytes"
	"encoding/base64"
	"io"
	"strings"
	"testing"
)

func TestTheTypeComesFromTheBytes(t *testing.T) {
	for head, want := range map[string]string{
		"plain":                        TypeText,
		"<!DOCTYPE html><script>":      TypeText,
		`<?xml version="1.0"?><svg/>`:  TypeText,
		"BMW, Audi":                    TypeText,
		"\x1b[31mred\x1b[0m\x07":       TypeText,
		"Stra\xdfe":                    TypeText,
		"\xff\xfea\x00":                TypeText,
		"BMW 日本語"[:9]:                  TypeText,
		"%PDF-1.7":                     "application/pdf",
		"\x89PNG\r\n\x1a\n":            "image/png",
		"\xff\xd8\xff\xe0":             "image/jpeg",
		"RIFF\x00\x00\x00\x00WEBPVP8 ": "image/webp",
		"PK\x03\x04\x14\x00":           "application/zip",
		"MZ\x90\x00":                   "application/octet-stream",
	} {
		if got := TypeOf([]byte(head)); got != want {
			t.Errorf("%q: got %s, want %s", head, got, want)
		}
	}
}

func TestTextIsReadHoweverItWasSaved(t *testing.T) {
	for saved, want := range map[string]string{
		"Grün": "Grün", "\xef\xbb\xbfGrün": "Grün", "\xff\xfeG\x00\xfc\x00": "Gü", "\xfe\xff\x00G\x00\xfc": "Gü", "Gr\xfcn": "Gr\xfcn", "a": "a",
	} {
		got, err := io.ReadAll(Text(strings.NewReader(saved)))
		if string(got) != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", saved, got, err, want)
		}
	}
}

func TestANameLosesItsFolders(t *testing.T) {
	for given, want := range map[string]string{
		" a.pdf ": "a.pdf", "../../etc/hosts": "hosts", `C:\scans\a.pdf`: "a.pdf", ".env": ".env", "a\xff": "a\ufffd", "": "", "..": "", "/": "", "a/ ": "",
	} {
		if got := Name(given); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func TestBase64AsAgentsWriteIt(t *testing.T) {
	const content = "\xfb\xff\xbeab"
	for _, text := range []string{
		"+/++YWI=", "+/++YWI", "-_--YWI=", "-_--YWI", " +/++\r\nYWI=\n",
		"data:application/pdf;base64,+/++YWI=", "data:text/plain; charset=utf-8;base64,+/++YWI=", "data:;base64,-_--YWI",
	} {
		got, ok := DecodeBase64(text)
		if string(got) != content || !ok {
			t.Errorf("%q: got %q and %t", text, got, ok)
		}
	}
	for _, text := range []string{"JVBERi0x...", "YQ==YQ==", "+/--", "YWJjZ", "data:text/plain,hello", "hello world", "JVBERi", "JVBEi0xLjQ=", "JVBERi0LjQK="} {
		if got, ok := DecodeBase64(text); ok {
			t.Errorf("%q was read as %q", text, got)
		}
	}
}

func FuzzDecodeBase64(f *testing.F) {
	f.Add([]byte("data:;base64,YQ=="))
	f.Add([]byte("\xfb\xff\xbe\x89PNG"))
	f.Fuzz(func(t *testing.T, content []byte) {
		DecodeBase64(string(content))
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding, base64.RawStdEncoding, base64.RawURLEncoding} {
			got, ok := DecodeBase64(encoding.EncodeToString(content))
			if !ok || !bytes.Equal(got, content) {
				t.Fatalf("%q came back as %q", content, got)
			}
		}
	})
}
