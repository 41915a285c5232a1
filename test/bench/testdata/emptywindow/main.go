// Command emptywindow is the baseline for the app.
package main

import "fyne.io/fyne/v2/app"

func main() { app.New().NewWindow("Empty").ShowAndRun() }
