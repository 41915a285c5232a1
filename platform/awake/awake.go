// Package awake keeps the machine from going to sleep by itself.
package awake
