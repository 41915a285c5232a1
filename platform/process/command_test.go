package process_test

import (
	"testing"

	"skerry/platform/process"
)

func TestAPackageManagersBatchFileIsSeenThrough(t *testing.T) {
	const npmBatch = "IF EXIST \"%dp0%\\node.exe\" (\r\n)\r\n" +
		"\"%_prog%\"  \"%dp0%\\node_modules\\tool\\cli.js\" %*\r\n"
	for batch, want := range map[string]string{
		npmBatch: `node_modules\tool\cli.js`,
		`"%~dp0\node.exe"  "%~dp0\..\tool\cli.js" %*`: `..\tool\cli.js`,
		`"%dp0%\node_modules\tool\tool.exe"   %*`:     `node_modules\tool\tool.exe`,
		"python tool.py %*":                           "",
	} {
		if got := process.ShimTarget(batch); got != want {
			t.Errorf("%q runs %q", batch, got)
		}
	}
}
