// Command skerry-hook is what agents run at each event. It is kept apart from
// the main program so that it starts quickly.
package main

import (
	"os"

	"skerry/agents/hook"
)

func main() { os.Exit(hook.Run(os.Args)) }
