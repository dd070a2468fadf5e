package cli

import (
	"github.com/spf13/cobra"

	"omh/runtime/call"
	"omh/runtime/check"
	"omh/runtime/env"
)

const callCommand = "call"

// call returns the command through which the plugin reaches tools and hooks.
func (p *Program) call() *cobra.Command {
	var session, dir string
	cmd := &cobra.Command{
		Use: callCommand + " <tool>", Short: "Run a plugin tool or hook with JSON arguments from standard input",
		Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, words []string) error {
			r, err := p.environment(env.Plugin | env.Hook)
			if err != nil {
				return err
			}
			r.Session = session
			if dir != "" {
				r.Dir = r.Abs(dir)
			}
			arguments, err := check.ReadText(r.Stdin, call.MaxArguments)
			if err != nil {
				return err
			}
			result, err := call.Run(p.Handlers, r, words[0], []byte(arguments))
			if err == nil {
				_, err = r.Stdout.Write(result)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&session, "session", "", "The Hermes session that is calling")
	cmd.Flags().StringVar(&dir, "cwd", "", "The session's working directory")
	return cmd
}
