// Skerry is mission control for coding agents.
package main

import (
	"os"

	_ "skerry/platform/quiet"
)

// main calls run, which workstation.go, mobile.go or browser.go defines, depending on the build tags.
func main() { os.Exit(run(os.Args)) }
