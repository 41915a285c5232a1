package cline_test

import (
	"testing"

	"skerry/agents/cline"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

func TestAProcessWhoseArgumentsCannotBeReadIsKnownByItsName(t *testing.T) {
	parent := process.Info{ID: process.ID{PID: 7}, Program: "cline"}
	runner := cline.New().Locate(hookwire.Call{}, []process.Info{parent})
	if runner.PID != 7 || runner.Unattended {
		t.Errorf("got %+v", runner)
	}
}
