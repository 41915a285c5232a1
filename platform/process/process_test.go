package process_test

import (
	"os"
	"testing"

	"skerry/platform/process"
)

func TestAReusedIDIsNotTheSameProcess(t *testing.T) {
	lineage, err := process.Lineage(os.Getpid())
	if err != nil || lineage[0].Parent != os.Getppid() || !lineage[0].Named("process.test") {
		t.Fatalf("got %+v, %v", lineage, err)
	}
	self := lineage[0].ID
	earlier := process.ID{PID: self.PID, Started: "another time"}
	if self.Ended() || !earlier.Ended() {
		t.Errorf("this one has ended: %v; an earlier one has: %v", self.Ended(), earlier.Ended())
	}
}
