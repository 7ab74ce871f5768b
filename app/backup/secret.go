package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sayso/app/disk"
	"sayso/app/keyring"
)

// provideSecret sees that the secret with a fingerprint is in its place, and reports whether it wrote it there.
// packed is the backup's copy, or nil. A file that is there already is never replaced: other data may need it.
func provideSecret(to Data, packed, fingerprint []byte) (written bool, err error) {
	present, err := os.ReadFile(to.SecretPath)
	switch {
	case err == nil && isSecret(present, fingerprint):
		return false, nil
	case err == nil && packed != nil:
		return false, fmt.Errorf("%s is not the one that this backup was made with. The backup holds its own: move that file away, and keep it if other data needs it", to.SecretPath)
	case err == nil:
		return false, fmt.Errorf("%s is not the one that this database was made with, and the file holds none: %s", to.SecretPath, whereToPut(to))
	case !errors.Is(err, fs.ErrNotExist):
		return false, err
	case packed == nil:
		return false, fmt.Errorf("the file holds no %s, and there is none at %s: %s", keyring.FileName, to.SecretPath, whereToPut(to))
	case !isSecret(packed, fingerprint):
		return false, fmt.Errorf("the backup's %s is not the one that its database was made with", keyring.FileName)
	}
	err = writeNew(to.SecretPath, func(w io.Writer) error {
		_, err := w.Write(packed)
		return err
	})
	if err != nil {
		return false, fmt.Errorf("%w\nTake the secret out of the backup (tar xzf BACKUP %s), put it there yourself, and restore again", err, keyring.FileName)
	}
	return true, disk.SyncDir(filepath.Dir(to.SecretPath))
}

func isSecret(text, fingerprint []byte) bool {
	keys, err := keyring.Parse(keyring.FileName, text)
	return err == nil && keys.Match(fingerprint) == nil
}

func whereToPut(to Data) string {
	if to.SecretApart {
		return "put your copy of the original there, or change secret_key_file"
	}
	return "put your copy of the original there, or set secret_key_file to where it is"
}
