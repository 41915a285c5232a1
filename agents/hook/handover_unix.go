//go:build unix

package hook

import (
	"os"
	"path/filepath"
	"syscall"

	"skerry/platform/paths"
)

// handOver becomes the main program, which is beside the hook and has the MCP server. It returns only on failure.
func handOver(args []string) int {
	self, err := os.Executable()
	if err == nil {
		err = syscall.Exec(filepath.Join(filepath.Dir(self), paths.ProgramName), append([]string{self}, args[1:]...), os.Environ())
	}
	_, _ = os.Stderr.WriteString("skerry-hook: cannot start the MCP server (" + err.Error() + "); start Skerry once to mend this\n")
	return 1
}
