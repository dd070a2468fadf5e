// Package caller tells a command that an agent started from one that a person typed.
//
// It stops a well-meaning agent from approving its own work. An agent that clears its
// environment gets past it, as it gets past every guard of omh.
package caller

import (
	"os"

	"omh/generated/policy"
)

// Agent returns the name of the agent in whose terminal omh runs, or "" if there is none.
func Agent() string {
	for _, row := range policy.AgentVariables {
		if os.Getenv(row.Variable) != "" {
			return row.Agent
		}
	}
	return ""
}
