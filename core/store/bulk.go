package store

// Bulk does work that writes a lot, with a larger cache and fewer checkpoints of SQLite's write-ahead log. Each such
// checkpoint waits for the disk, and copies the same pages of the indexes again.
// The settings change only speed, so a failure to set them is ignored.
func (s *Store) Bulk(work func()) {
	_, _ = s.writer.Exec(`PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 6000;
		PRAGMA journal_size_limit = 41943040`)
	work()
	_, _ = s.writer.Exec(`PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = 1000;
		PRAGMA journal_size_limit = 8388608; PRAGMA shrink_memory`)
}
