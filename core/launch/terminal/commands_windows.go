package terminal

// Help has no commands to run: they are tmux's, which Windows lacks.
func Help([]string) (status int, ran bool) { return 0, false }
