package terminal

// RunHiddenCommand runs nothing on Windows. Its commands are only for tmux, which Windows lacks.
func RunHiddenCommand([]string) (status int, ran bool) { return 0, false }
