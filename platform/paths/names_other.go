//go:build !windows

package paths

// The programs' file names.
const (
	HookFile    = HookName
	ProgramFile = ProgramName
	MCPFile     = mcpName
	DeployFile  = deployName
	// WindowedFile is the main program as a desktop starts it.
	WindowedFile = ProgramName
	linkSuffix   = ""
	programLink  = ProgramName + linkSuffix
)
