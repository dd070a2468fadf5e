package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/surface/call"
)

const callCommand = "call"

// call returns the command through which the plugin reaches tools, hooks and slash commands.
func (p *Program) call() *cobra.Command {
	var surfaceName, session, dir string
	cmd := &cobra.Command{
		Use:    callCommand + " <name>",
		Short:  "Run a plugin tool, hook or slash command with JSON arguments from standard input",
		Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, words []string) error {
			surface, err := pluginSurface(surfaceName)
			if err != nil {
				return err
			}
			r, err := p.environment(surface)
			if err != nil {
				return err
			}
			r.Session = session
			if dir != "" {
				r.Dir = r.Abs(dir)
			}
			arguments, err := codec.ReadText(codec.TextReader(r.Stdin), call.MaxArguments)
			if err != nil {
				return err
			}
			run := call.Run
			if surface == env.Slash {
				run = call.Slash
			}
			result, err := run(p.Handlers, r, words[0], []byte(arguments))
			if err == nil {
				_, err = r.Stdout.Write(result)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&surfaceName, "surface", "plugin", "What is calling: plugin, hook or slash")
	cmd.Flags().StringVar(&session, "session", "", "The Hermes session that is calling")
	cmd.Flags().StringVar(&dir, "cwd", "", "The session's working directory")
	return cmd
}

func pluginSurface(name string) (env.Surface, error) {
	switch name {
	case "plugin":
		return env.Plugin, nil
	case "hook":
		return env.Hook, nil
	case "slash":
		// Hermes sets this for every command that the model runs, and the plugin clears it for one that was typed.
		if os.Getenv("HERMES_SESSION_ID") != "" {
			return 0, errors.New("a slash command counts only when a person types it; " +
				"ask the user to type it in the chat")
		}
		return env.Slash, nil
	}
	return 0, errors.New("--surface must be plugin, hook or slash")
}
