package sandbox

import (
	"context"
	"os"

	"omh/generated/policy"
	"omh/runtime/kit/proc"
)

// become stands in for exec, which Windows lacks. The program stays in the launcher's job.
func become(argv []string) (status int, err error) {
	ran := proc.Run(context.Background(), proc.Command{
		Argv: argv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		MaxOutput: proc.NoCapture, Timeout: policy.FanoutDispatchTimeout,
	})
	return ran.ExitCode, ran.Err
}
