//go:build unix

package cli

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// account is who a process acts as.
type account struct {
	user, group int
	groups      []int
}

// actAsOwner makes root act as whoever owns a data directory, until undo. So a command under sudo
// leaves no file that the service cannot open, and follows no link of the service's with root's rights.
func actAsOwner(dir string) (undo func() error, err error) {
	owner := ownerOf(dir)
	if os.Geteuid() != 0 || owner.user == 0 {
		return func() error { return nil }, nil
	}
	root := account{group: os.Getegid()}
	root.groups, err = os.Getgroups()
	if err == nil {
		err = owner.assume()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot act as user %d, who owns %s: %w", owner.user, dir, err)
	}
	return root.assume, nil
}

// asCaller lets work on a file that the user named have the user's own rights, which actAsOwner may have put aside.
func asCaller(work func() error) error {
	if os.Getuid() != 0 || os.Geteuid() == 0 {
		return work()
	}
	groups, err := os.Getgroups()
	owner := account{os.Geteuid(), os.Getegid(), groups}
	err = errors.Join(err, account{group: os.Getgid()}.assume())
	if err == nil {
		err = work()
	}
	return errors.Join(err, owner.assume())
}

// ownerOf returns the owner of a directory or, before it is made, of the one that will hold it.
func ownerOf(dir string) account {
	info, err := os.Stat(dir)
	if parent := filepath.Dir(dir); err != nil && parent != dir {
		return ownerOf(parent)
	} else if err != nil {
		return account{}
	}
	stat, _ := info.Sys().(*syscall.Stat_t)
	owner := account{user: int(stat.Uid), group: int(stat.Gid)}
	// A group such as ssl-cert may be what lets the service read its key. A container's user has no entry.
	if known, err := user.LookupId(strconv.Itoa(owner.user)); err == nil {
		ids, _ := known.GroupIds()
		for _, id := range ids {
			if group, err := strconv.Atoi(id); err == nil {
				owner.groups = append(owner.groups, group)
			}
		}
	}
	return owner
}

// assume changes only the effective ids, which leaves the way back open. It takes root to change groups.
func (who account) assume() error {
	return errors.Join(syscall.Seteuid(0), syscall.Setgroups(who.groups), syscall.Setegid(who.group), syscall.Seteuid(who.user))
}
