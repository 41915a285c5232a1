// Package core is Skerry's vocabulary: plain data that can cross any
// connection, the [Client] that screens use and the [Agent] that adapters provide.
package core

// Version is Skerry's version.
const Version = "0.1.0"
