// Package core is Skerry's vocabulary: plain data that can cross any connection, and the [Client] that screens use.
//
// An adapter turns an agent's hook call into an [Event]. The hub applies events to each [Session] and [Request],
// logs them as [Entry] values, and publishes the result as a [Snapshot]. A screen watches snapshots, changes things
// by sending an [Action], and reads everything else with a [Query]. The [Decision] on a request goes back to the agent.
//
// Most files hold the data, the actions and the queries of one feature.
package core

// Version is Skerry's version.
const Version = "0.1.0"
