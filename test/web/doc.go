// Package web tests the web app in a real browser, through a real relay.
package web
