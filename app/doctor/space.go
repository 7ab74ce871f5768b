package doctor

import (
	"fmt"
	"path/filepath"

	"sayso/app/disk"
	"sayso/store"
)

const (
	leastFree = 50e6
	ampleFree = 500e6
)

func (p Patient) fileSystem(c check) {
	found, err := disk.FileSystemOf(p.Config.DataDir)
	if err != nil {
		c.skip(err.Error())
		return
	}
	judgeFileSystem(c, found)
}

func judgeFileSystem(c check, found disk.FileSystem) {
	const mend = "Stop Sayso, move the data directory to a local disk or a block volume, and set data_dir to it."
	switch found.Fitness {
	case disk.Unfit:
		c.fail(found.Trouble(), mend)
	case disk.Doubtful:
		c.warn(found.Trouble(), mend)
	default:
		c.ok("it is of no kind that is known to break SQLite's write-ahead log")
	}
}

func (p Patient) space(c check) {
	free, err := disk.Free(p.Config.DataDir)
	if err != nil {
		c.skip(err.Error())
		return
	}
	judgeSpace(c, free, p.databaseSize(), p.RoomToMigrate)
}

func (p Patient) databaseSize() int64 {
	return disk.SizeOf(filepath.Join(p.Config.DataDir, store.FileName))
}

func judgeSpace(c check, free, database, toMigrate int64) {
	detail := fmt.Sprintf("%s free, and the database takes %s", disk.Size(free), disk.Size(database))
	wanted := max(ampleFree, database/10)
	switch {
	case free < toMigrate:
		c.fail(detail, fmt.Sprintf("Make about %s free before the next start: migrating needs that once.", disk.Size(toMigrate)))
	case free < leastFree:
		c.fail(detail, "Make room on that disk now: once it is full, answers are refused.")
	case free < wanted:
		c.warn(detail, fmt.Sprintf("Keep %s free, for new answers and for deleting old ones.", disk.Size(wanted)))
	default:
		c.ok("%s", detail)
	}
}
