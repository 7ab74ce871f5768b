package disk

import "strings"

// Fitness says whether SQLite's write-ahead log can work on a file system. The log needs
// memory and locks that all its users share, which a network does not give (sqlite.org/wal.html).
type Fitness int

// The degrees of fitness.
const (
	Fit Fitness = iota
	// Doubtful is for a driver that serves local and remote file systems alike.
	Doubtful
	Unfit
)

// FileSystem is the kind that a directory lies on. A Fit one may have no Name.
type FileSystem struct {
	Name    string
	Fitness Fitness
}

// Trouble says what is wrong with keeping a database there, or is empty.
func (f FileSystem) Trouble() string {
	switch f.Fitness {
	case Unfit:
		return "the data directory is on " + f.Name + ", where SQLite's write-ahead log cannot work safely, so the database can be damaged"
	case Doubtful:
		return "the data directory is on " + f.Name + ": if that leads to another machine, SQLite's write-ahead log cannot work safely, so the database can be damaged"
	}
	return ""
}

// linuxFileSystem judges statfs's f_type.
func linuxFileSystem(magic uint32) FileSystem {
	return map[uint32]FileSystem{
		0x00006969: {"NFS", Unfit},
		0x0000517b: {"SMB", Unfit},
		0xfe534d42: {"SMB", Unfit},
		0xff534d42: {"SMB (CIFS)", Unfit},
		0x01021997: {"9p", Unfit},
		0x5346414f: {"AFS", Unfit},
		0x6b414653: {"AFS", Unfit},
		0x00c36400: {"CephFS", Unfit},
		0x73757245: {"Coda", Unfit},
		0x0000564c: {"NCP", Unfit},
		0x0bd00bd0: {"Lustre", Unfit},
		0x47504653: {"GPFS", Unfit},
		0x01161970: {"GFS2", Unfit},
		0x7461636f: {"OCFS2", Unfit},
		0x786f4256: {"a VirtualBox shared folder", Unfit},
		0x65735546: {"FUSE (such as sshfs, a bucket or a virtual machine's shared folder)", Doubtful},
	}[magic]
}

// macFileSystem judges statfs's f_fstypename, and whether it has the flag MNT_LOCAL.
func macFileSystem(name string, local bool) FileSystem {
	switch {
	case strings.Contains(name, "fuse"), name == "virtiofs", name == "AppleVirtIOFS":
		return FileSystem{name, Doubtful}
	case !local:
		return FileSystem{name, Unfit}
	}
	return FileSystem{name, Fit}
}

// windowsFileSystem judges the result of GetDriveType.
func windowsFileSystem(driveType uint32) FileSystem {
	const remote = 4 // DRIVE_REMOTE
	if driveType == remote {
		return FileSystem{"a network drive", Unfit}
	}
	return FileSystem{}
}
