package paths

// The programs' file names.
const (
	HookFile    = HookName + ".exe"
	ProgramFile = ProgramName + ".exe"
	MCPFile     = mcpName + ".exe"
	DeployFile  = deployName + ".exe"
	// WindowedFile is the main program as a desktop starts it. It has no console, so none flashes.
	WindowedFile = "skerryw.exe"
	// Making a link takes a privilege, so a link is a file that holds the path.
	linkSuffix  = ".path"
	programLink = ProgramName + linkSuffix
)
