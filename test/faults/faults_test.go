//go:build linux

// Package faults_test puts the built programs through crashes and a hostile machine. With SKERRY_SOAK set, it does so at length.
// Tests that mostly wait run in parallel. Those that keep a core busy do not, since a starved hook gives up.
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

// column gives the one column of a query of a database in the box.
func queryColumn(box *agenttest.Box, name, query string) []string {
	box.T.Helper()
	db := database.Connect(box.Path(name), "mode=ro")
	defer db.Close()
	values, err := database.Collect(
		context.Background(),
		db,
		func(rows *sql.Rows, value *string) error { return rows.Scan(value) },
		query,
	)
	agenttest.Must(box.T, err)
	return values
}

// logged is [column] of the main database, once the running Skerry has saved what it has acknowledged.
func querySaved(box *agenttest.Box, query string) []string {
	box.T.Helper()
	box.Succeed("skerry", "history")
	return queryColumn(box, ".skerry/skerry.db", query)
}

func checkIntegrity(box *agenttest.Box, name string) {
	box.T.Helper()
	if said := queryColumn(box, name, "PRAGMA integrity_check"); said[0] != "ok" {
		box.T.Fatalf("%s: %q", name, said)
	}
}

func checkApproval(box *agenttest.Box, session string) {
	box.T.Helper()
	hook := box.Hook(claude, agenttest.Event(session, "PermissionRequest", agenttest.Bash("make")))
	box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
	hook.WasTold("allow")
}
