// Package deploy has the types and the template for hosting the relay and the web app in a cloud account.
// The code that uses the SDK is in package aws, which only the program skerry-deploy links.
package deploy

import (
	"context"
	_ "embed" // for the template
)

// Template is the CloudFormation template.
//
//go:embed template.yaml
var Template string

// A File is a file of the web app, with its content type.
type File = struct {
	Type string
	Data []byte
}

// A Plan is what to host.
type Plan struct {
	Function []byte
	Files    map[string]File
	Policy   string
	// TokenHash is the hash of a new stack's token. An existing stack keeps its own token, unless Rotate is set.
	TokenHash string
	Rotate    bool
}

// An Account is one region of the user's cloud account.
type Account interface {
	// Deploy creates or updates the stack, and reports whether the plan's token is now the relay's. A
	// first deployment that fails leaves nothing behind.
	Deploy(ctx context.Context, plan Plan) (address string, tokenSet bool, err error)
	// Destroy removes the stack, and returns the address that it had.
	Destroy(ctx context.Context) (address string, err error)
}

// A Cloud can host the relay.
type Cloud struct {
	// Open finds the user's credentials. The account calls progress with a line for each step.
	Open func(ctx context.Context, region string, progress func(string)) (Account, error)
	// Function returns the relay's code, packed as this cloud wants it.
	Function func() ([]byte, error)
}
