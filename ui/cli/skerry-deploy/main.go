// Command skerry-deploy does the work of "skerry deploy". It is kept apart from the main program because the
// cloud's library is large and rarely needed.
package main

import (
	"os"

	"skerry/core/remote/deploy"
	"skerry/core/remote/deploy/aws"
	"skerry/ui/cli"
)

func main() {
	os.Exit(cli.RunDeploy(os.Args[1:], deploy.Cloud{Open: aws.Open, Function: aws.Function}))
}
