package store

import sqlite3 "modernc.org/sqlite/lib"

// Locked reports whether a write failed because another process held the lock for too long. That one may yet commit.
func Locked(err error) bool { return code(err) == sqlite3.SQLITE_BUSY }
