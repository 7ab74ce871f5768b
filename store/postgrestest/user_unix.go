//go:build unix

package postgrestest

import (
	"errors"
	"os"
	"syscall"
)

// PostgreSQL refuses to run as root, so root runs it as nobody.
const nobody = 65534

func asServer() *syscall.SysProcAttr {
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}

func giveToServer(paths ...string) (err error) {
	if os.Geteuid() != 0 {
		return nil
	}
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, nobody, nobody))
	}
	return err
}
