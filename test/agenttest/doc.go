// Package agenttest is the harness of Skerry's tests. Every process that it starts gets a temporary home,
// a cleared environment and its own tmux socket.
//
// Most tests begin with a [Box], which is a throwaway user account, and run Skerry in it in one of two ways:
//
//   - [Box.StartSkerry] runs the built program. TestMain has to call [Main].
//   - [Box.StartCore] runs the core inside the test. TestMain has to call [MainWithCore].
//
// Events come from [Box.Tell], from an [Actor] that plays a session, or from a real agent that runs in a [Terminal]
// and talks to a scripted [Model]. A [Replay] tests an adapter without any process.
// A [Desktop] drives real windows, a [Browser] drives the web app, and a [Tap] watches the link.
package agenttest
