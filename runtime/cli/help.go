package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"omh/runtime/view"
)

// primaryMark annotates the few commands that people need, which the help lists first.
const primaryMark = "primary"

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
	primary, others := subcommands(cmd)
	section("Start here", page.List(primary))
	if len(primary) > 0 {
		section("For wrappers, agents and maintainers", page.List(others))
	} else {
		section("Commands", page.List(others))
	}
	section("Flags", cmd.LocalFlags().FlagUsagesWrapped(page.Width))
	section("Global flags", cmd.InheritedFlags().FlagUsagesWrapped(page.Width))
	if cmd.Example != "" {
		section("Examples", "  "+strings.ReplaceAll(cmd.Example, "\n", "\n  ")+"\n")
	}
	fmt.Fprint(cmd.OutOrStdout(), strings.Join(sections, "\n"))
}

// subcommands returns a row for each command below cmd. At the top, a primary command
// inside a group is listed under its whole path.
func subcommands(cmd *cobra.Command) (primary, others [][]string) {
	for _, sub := range cmd.Commands() {
		if !sub.IsAvailableCommand() {
			continue
		}
		if !cmd.HasParent() {
			for _, leaf := range append([]*cobra.Command{sub}, sub.Commands()...) {
				if leaf.Annotations[primaryMark] != "" {
					primary = append(primary, []string{strings.TrimPrefix(leaf.CommandPath(), cmd.Name()+" "), leaf.Short})
				}
			}
		}
		if cmd.HasParent() || sub.Annotations[primaryMark] == "" {
			others = append(others, []string{sub.Name(), sub.Short})
		}
	}
	return primary, others
}
