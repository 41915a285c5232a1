package service_test

import (
	"os"
	"testing"

	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }
