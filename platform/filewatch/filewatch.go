// Package filewatch tells which entries of some folders have been touched, without looking at each of them.
//
// An answer includes every change that was made before the question, which fsnotify's channels cannot promise.
// The system reports a write through a memory map only when the file is closed, and never a write through a hard link
// in another folder.
package filewatch

// News is what has happened in a [Watch]'s folders.
type News struct {
	// Known is false if anything may have changed.
	Known bool
	// Names are the files and folders that were touched. A folder counts as touched when its entries change.
	Names []string
}
