package terminal

// Help runs nothing on Windows. Its commands are only for tmux, which Windows lacks.
func Help([]string) (status int, ran bool) { return 0, false }
