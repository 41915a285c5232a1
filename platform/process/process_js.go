package process

import "os/exec"

// A web page can see no process.

func lookUp(int) (Info, error) { return Info{}, ErrGone }

func arguments(int) []string { return nil }

func all() []Info { return nil }

func adapt(*exec.Cmd) {}

func setApart(*exec.Cmd) {}
