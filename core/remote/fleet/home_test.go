package fleet_test

import (
	"testing"

	"skerry/core"
)

func TestADeviceKnowsTheHomeFolderOfEachMachine(t *testing.T) {
	d := newDesk(t)
	d.sees("the desk's home folder", func(s *core.Snapshot) bool { return s.HomeOf("desk") == d.Home })
}
