// Package notify shows the system's notifications, and knows whether the desktop has a tray.
package notify
