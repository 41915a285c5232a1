package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/shell"

	"skerry/test/agenttest"
	"skerry/test/manual"
)

// describedParser returns a parser for every command, with its help in English.
func describedParser(t *testing.T) *kong.Kong {
	parser := kong.Must(&grammar{}, kong.Name("skerry"), kong.WithHyphenPrefixedParameters(true))
	agenttest.Must(t, fillInHelp(parser.Model))
	return parser
}

func TestEveryCommandIsInAGroup(t *testing.T) {
	for _, command := range describedParser(t).Model.Leaves(true) {
		if command.ClosestGroup() == nil {
			t.Errorf("%s is in no group", command.Path())
		}
	}
}

func TestEveryExampleIsAValidUseOfItsCommand(t *testing.T) {
	for path, all := range examples {
		for _, arguments := range all {
			words, err := shell.Fields(path+" "+arguments, func(string) string { return "/home/me" })
			agenttest.Must(t, err)
			parsed, err := describedParser(t).Parse(words)
			if err != nil || parsed.Selected().Path() != path {
				t.Errorf("%q does not run %s: %v", words, path, err)
			}
		}
	}
}

func TestTheManualHasEveryCommand(t *testing.T) {
	var sections []string
	var group *kong.Group
	for _, command := range describedParser(t).Model.Leaves(true) {
		if command.ClosestGroup() != group {
			group = command.ClosestGroup()
			sections = append(sections, "## "+strings.TrimSuffix(group.Title, ":")+"\n")
		}
		sections = append(sections, fmt.Sprintf("### skerry %s\n\n%s\n", command.Path(), command.Help))
		sections = append(sections, "```\n"+usageOf(command)+"\n```\n")
		if rows := optionsOf(command); len(rows) > 0 {
			heading := [][]string{{"Argument or flag", "Meaning"}}
			sections = append(sections, manual.Table(slices.Concat(heading, rows)))
		}
		if lines := examplesOf(command); len(lines) > 0 {
			sections = append(sections, "For example:\n\n```sh\n"+strings.Join(lines, "\n")+"\n```\n")
		}
	}
	manual.Check(t, "commands.md", strings.Join(sections, "\n"))
}

func usageOf(command *kong.Node) string {
	words := []string{"skerry", command.Path()}
	for _, argument := range command.Positional {
		words = append(words, argument.Summary())
	}
	if slices.ContainsFunc(command.Flags, func(flag *kong.Flag) bool { return !flag.Hidden }) {
		words = append(words, "[flags]")
	}
	return strings.Join(words, " ")
}

func optionsOf(command *kong.Node) (rows [][]string) {
	for _, argument := range command.Positional {
		rows = append(rows, []string{"`<" + argument.Name + ">`", argument.Help})
	}
	for _, flag := range command.Flags {
		if !flag.Hidden {
			rows = append(rows, []string{"`" + flag.String() + "`", flag.Help})
		}
	}
	return rows
}
