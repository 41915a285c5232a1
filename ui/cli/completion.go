package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"skerry/core/setup/config"
)

// completeCommand is the hidden command that the completion scripts run, with the words before the one that is being
// typed. The shell then picks from the candidates that it prints.
const completeCommand = "__complete"

var completionScripts = map[string]string{
	"bash": `_skerry() {
  local IFS=$'\n'
  COMPREPLY=($(compgen -W "$("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "$2"))
}
complete -o default -F _skerry skerry
`,
	"zsh": `#compdef skerry
_skerry() {
  local -a found=(${(f)"$(skerry __complete "${(@)words[2,CURRENT-1]}")"})
  compadd -a found || _files
}
if [[ $funcstack[1] == _skerry ]]; then _skerry; else compdef _skerry skerry; fi
`,
	"fish": "complete -c skerry -f -a '(skerry __complete (commandline -opc)[2..])'\n" +
		"complete -c skerry -n '__fish_seen_subcommand_from give restore start' -F\n",
	"powershell": `Register-ArgumentCompleter -Native -CommandName skerry -ScriptBlock {
  param($typed, $line, $cursor)
  $before = @($line.CommandElements | Select-Object -Skip 1 | ` +
		`Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  skerry __complete @before | Where-Object { $_.StartsWith($typed) }
}
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell"`
}

func (c completionCommand) Run(r *run) error {
	_, err := io.WriteString(r.out, completionScripts[c.Shell])
	return err
}

// complete prints the words that may follow those before. They all come from Skerry, so none needs escaping.
func complete(out io.Writer, node *kong.Node, before []string, parts Parts) {
	argumentsGiven := 0
	for _, word := range before {
		at := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word })
		switch {
		case at >= 0:
			node = node.Children[at]
		case word == "--":
			return
		case !strings.HasPrefix(word, "-"):
			argumentsGiven++
		}
	}
	var candidates []string
	for _, child := range node.Children {
		if !child.Hidden {
			candidates = append(candidates, child.Name)
		}
	}
	if argument := nextArgument(node, argumentsGiven); argument != nil {
		candidates = append(candidates, valuesOf(argument, parts)...)
	}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		candidates = append(candidates, "--"+flag.Name)
	}
	fmt.Fprintln(out, strings.Join(candidates, "\n"))
}

// nextArgument returns the argument that a command takes after a number of given ones, or nil.
func nextArgument(command *kong.Node, given int) *kong.Value {
	arguments := command.Positional
	if given < len(arguments) {
		return arguments[given]
	}
	if last := len(arguments) - 1; last >= 0 && arguments[last].IsSlice() {
		return arguments[last]
	}
	return nil
}

// valuesOf returns the values to offer for an argument.
func valuesOf(argument *kong.Value, parts Parts) (values []string) {
	switch {
	case argument.Enum != "":
		return argument.EnumSlice()
	case argument.Name == "key":
		return slices.DeleteFunc(config.Names(), func(name string) bool { return strings.Contains(name, ".") })
	case strings.HasPrefix(argument.Name, "agent"):
		for _, agent := range parts.Agents.Connectors() {
			values = append(values, agent.Identity().Name)
		}
	}
	return values
}
