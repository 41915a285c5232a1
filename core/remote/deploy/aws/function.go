package aws

import "embed"

//go:embed function
var built embed.FS

// Function gives the relay as a package for Lambda. It fails unless "make build" has made that.
func Function() ([]byte, error) { return built.ReadFile("function/function.zip") }
