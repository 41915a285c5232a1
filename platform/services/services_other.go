//go:build darwin || windows

package services

import (
	"context"

	"skerry/platform/secret"
)

// Missing checks only the keyring, which a remote session may lack. The other services are part of these systems.
func Missing(context.Context, string) []Service {
	if _, err := secret.Get("doctor"); err != nil {
		return []Service{Keyring}
	}
	return nil
}
