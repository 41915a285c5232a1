// Package filewatch tells which entries of some folders have been touched, without looking at each of them.
//
// An answer includes every change that was made before the question, which fsnotify's channels cannot promise.
// The system does not tell of a write through a memory map until the file is closed, or of one through a hard link
// in another folder.
package filewatch

// News is what has happened in a [Watch]'s folders.
type News struct {
	// Known is false if anything may have changed.
	Known bool
	// Names are those of the files and folders that were touched. A folder is, when its entries change.
	Names []string
}
