// Package services finds out which of the system's optional services are missing.
package services

// A Service is something that Skerry uses where the system has it, and can do without.
type Service string

// The services.
const (
	Tray          Service = "tray"
	Compositor    Service = "compositor"
	Notifications Service = "notifications"
	Keyring       Service = "keyring"
	Font          Service = "font"
	Sound         Service = "sound"
)
