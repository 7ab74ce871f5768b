package receipt

import (
	"testing"

	"sayso/app/wire"
)

func TestFilesCannotBeSwappedUnderNamesThatReadAlike(t *testing.T) {
	for approved, onDisk := range map[string]string{"Migrate.SQL": "migrate.sql", "M\u00e4rz.sql": "Ma\u0308rz.sql", "step 1.sql": "step  1.sql"} {
		attachments := []wire.ReceiptAttachment{{Name: approved, SHA256: "up"}, {Name: "undo.sql", SHA256: "down"}}
		for content, want := range map[string]bool{"up": true, "down": false} {
			_, err := File{Path: onDisk, SHA256: content}.matches(attachments)
			if (err == nil) != want {
				t.Errorf("%q with the content %q: got %v", onDisk, content, err)
			}
		}
	}
}

func TestAnExactNameGoesBeforeOneThatReadsAlike(t *testing.T) {
	attachments := []wire.ReceiptAttachment{{Name: "a.sql", SHA256: "up"}, {Name: "A.sql", SHA256: "down"}}
	_, err := File{Path: "a.sql", SHA256: "down"}.matches(attachments)
	if err == nil {
		t.Error("A.sql passed for a.sql")
	}
}
