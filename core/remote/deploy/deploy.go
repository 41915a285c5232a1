// Package deploy is what hosting the relay and the web app in a cloud account takes.
// The SDK that does so is in aws, which only the program skerry-deploy links.
package deploy

import (
	"context"
	_ "embed" // for the template
)

// Template is the CloudFormation template.
//
//go:embed template.yaml
var Template string

// A File is one of the web app's.
type File = struct {
	Type string
	Data []byte
}

// A Plan is what to host.
type Plan struct {
	Function []byte
	Files    map[string]File
	Policy   string
	// TokenHash is for a new stack. One that is there keeps its own, unless Rotate is set.
	TokenHash string
	Rotate    bool
}

// An Account is a region of one.
type Account interface {
	// Deploy makes the stack or updates it, and says whether the plan's token is now the relay's. A first try that fails leaves nothing.
	Deploy(ctx context.Context, plan Plan) (address string, tokenSet bool, err error)
	// Destroy removes it, and gives the address that it had.
	Destroy(ctx context.Context) (address string, err error)
}

// A Cloud can host the relay.
type Cloud struct {
	// Open finds the user's credentials. The account calls progress with a line for each step.
	Open func(ctx context.Context, region string, progress func(string)) (Account, error)
	// Function gives the relay's code, packed as this cloud wants it.
	Function func() ([]byte, error)
}
