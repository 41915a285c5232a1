package pi

import (
	"strings"

	"skerry/agents/internal/program"
	"skerry/core/adapter"
)

// LaunchCommand implements [adapter.Launcher]. Pi has no "--", so a space goes before a task that it
// would take for a flag, a file or a subcommand.
func (a Agent) LaunchCommand(host adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	command := a.Starter.LaunchCommand(host, start)
	for _, image := range start.Images {
		command.Args = append(command.Args, "@"+image)
	}
	task := start.Task
	if strings.HasPrefix(task, "-") || strings.HasPrefix(task, "@") || program.BareWord.MatchString(task) {
		task = " " + task
	}
	if task != "" {
		command.Args = append(command.Args, task)
	}
	command.TaskLeft = false
	return command
}
