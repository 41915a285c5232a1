package paths

// The programs' file names.
const (
	HookFile    = HookName + ".exe"
	ProgramFile = ProgramName + ".exe"
	MCPFile     = mcpName + ".exe"
	DeployFile  = deployName + ".exe"
	// WindowedFile is the main program as a desktop starts it. It has no console, so no console window flashes.
	WindowedFile = "skerryw.exe"
	// linkSuffix ends the name of a file that holds a path. Such a file stands for a link, which needs a privilege.
	linkSuffix  = ".path"
	programLink = ProgramName + linkSuffix
)
