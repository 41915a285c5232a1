package aws

import "embed"

//go:embed function
var built embed.FS

// Function returns the relay as a package for Lambda. It fails unless "make build" has made that package.
func Function() ([]byte, error) { return built.ReadFile("function/function.zip") }
