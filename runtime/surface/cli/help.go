package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/view"
)

const helpWidth = 80

func help(cmd *cobra.Command, _ []string) {
	page := view.Screen{Width: min(cmp.Or(screen().Width, helpWidth), helpWidth+20)}
	var sections []string
	for paragraph := range strings.SplitSeq(cmp.Or(cmd.Long, cmd.Short), "\n\n") {
		sections = append(sections, view.View{Title: paragraph}.Render(page))
	}
	section := func(title, body string) {
		if body != "" {
			sections = append(sections, title+":\n"+body)
		}
	}
	line := cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		line = cmd.CommandPath() + " <command> [flags]"
	}
	section("Usage", "  "+line+"\n")
	if cmd.Example != "" {
		section("Examples", "  "+strings.ReplaceAll(cmd.Example, "\n", "\n  ")+"\n")
	}
	for _, list := range commandLists(cmd) {
		section(list.Label, page.List(list.Rows))
	}
	if isShortHelp(cmd) {
		const more = "Every command takes --json. `omh --help --all` lists the other commands and flags.\n"
		sections = append(sections, more)
	} else {
		section("Flags", page.List(flagRows(cmd)))
	}
	if cmd.HasParent() {
		sections = append(sections, "For --json and the other global flags, see `omh --help --all`.\n")
	}
	fmt.Fprint(cmd.OutOrStdout(), strings.Join(sections, "\n"))
}

// allFlag makes the top-level help list every command.
const allFlag = "all"

func isShortHelp(cmd *cobra.Command) bool {
	all, _ := cmd.Flags().GetBool(allFlag)
	return !cmd.HasParent() && !all
}

// commandLists returns the commands below cmd. At the top they are grouped as the spec says.
func commandLists(cmd *cobra.Command) (lists []view.Table) {
	rest := view.Table{Label: "Commands"}
	listed := map[*cobra.Command]bool{}
	if !cmd.HasParent() {
		rest.Label = "Other"
		for _, section := range policy.HelpSections {
			if section.Everyday || !isShortHelp(cmd) {
				lists = append(lists, sectionList(cmd, section, listed))
			}
		}
	}
	if isShortHelp(cmd) {
		return lists
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() && !isListed(sub, listed) {
			rest.Rows = append(rest.Rows, []string{sub.Name(), sub.Short})
		}
	}
	return append(lists, rest)
}

// isListed reports whether a command is listed, by itself or through all the commands below it.
func isListed(cmd *cobra.Command, listed map[*cobra.Command]bool) bool {
	isLeftOut := func(sub *cobra.Command) bool { return !isListed(sub, listed) }
	return listed[cmd] || cmd.HasSubCommands() && !slices.ContainsFunc(cmd.Commands(), isLeftOut)
}

// sectionList also adds the section's commands to listed.
func sectionList(root *cobra.Command, section record.HelpSection, listed map[*cobra.Command]bool) view.Table {
	list := view.Table{Label: section.Title}
	for _, path := range section.Commands {
		if sub, _, err := root.Find(strings.Fields(path)); err == nil && sub != root {
			list.Rows = append(list.Rows, []string{path, sub.Short})
			listed[sub] = true
		}
	}
	return list
}

// flagRows stands in for pflag's listing, which takes a quoted command in a flag's help for the name of its value.
func flagRows(cmd *cobra.Command) (rows [][]string) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden || f.Name == "help" {
			return
		}
		name, usage := "--"+f.Name, f.Usage
		if f.Shorthand != "" {
			name += ", -" + f.Shorthand
		}
		if kind := f.Value.Type(); kind != "bool" {
			name += " " + strings.Replace(kind, "string", "text", 1)
		}
		if f.DefValue != "" && f.DefValue != "false" && f.DefValue != "[]" {
			usage += " (default " + f.DefValue + ")"
		}
		rows = append(rows, []string{name, usage})
	})
	return rows
}
