// Package core is Skerry's vocabulary: plain data that can cross any connection, and the [Client] that screens use.
package core

// Version is Skerry's version.
const Version = "0.1.0"
