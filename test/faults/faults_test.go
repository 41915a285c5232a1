//go:build linux

// Package faults_test puts the built programs through crashes, full disks and other faults of the machine.
// With SKERRY_SOAK set, it runs many more rounds.
//
// Tests that mostly wait run in parallel. Tests that keep a CPU busy do not, since a starved hook gives up.
package faults_test

import (
	"context"
	"database/sql"
	"os"
	"testing"

	"skerry/core/store/database"
	"skerry/test/agenttest"
)

const claude = "claude-code"

type fields = agenttest.Fields

func TestMain(m *testing.M) { os.Exit(agenttest.Main(agenttest.Headless, agenttest.Offline(m))) }

// queryColumn runs a query for one column on the database with this name in the box, and returns the values.
func queryColumn(box *agenttest.Box, name, query string) []string {
	box.T.Helper()
	db := database.Connect(box.Path(name), "mode=ro")
	defer db.Close()
	scan := func(rows *sql.Rows, value *string) error { return rows.Scan(value) }
	values, err := database.Collect(context.Background(), db, scan, query)
	agenttest.Must(box.T, err)
	return values
}

// querySaved is [queryColumn] on the main database, after the running Skerry has saved all that it has acknowledged.
func querySaved(box *agenttest.Box, query string) []string {
	box.T.Helper()
	box.Succeed("skerry", "history") // a query makes Skerry save
	return queryColumn(box, ".skerry/skerry.db", query)
}

func checkIntegrity(box *agenttest.Box, name string) {
	box.T.Helper()
	if report := queryColumn(box, name, "PRAGMA integrity_check"); report[0] != "ok" {
		box.T.Fatalf("%s: %q", name, report)
	}
}

// askToRunMake starts a hook that asks for permission to run make in a session.
func askToRunMake(box *agenttest.Box, session string) *agenttest.Process {
	box.T.Helper()
	return box.Hook(claude, agenttest.Event(session, "PermissionRequest", agenttest.Bash("make")))
}

// checkApproval checks that a session can raise a request, and that its hook is told when the user allows it.
func checkApproval(box *agenttest.Box, session string) {
	box.T.Helper()
	hook := askToRunMake(box, session)
	box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
	hook.WasTold("allow")
}
