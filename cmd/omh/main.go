// Omh is a workflow layer for the Hermes Agent.
package main

import (
	"os"

	"omh/runtime/app"
)

func main() { os.Exit(app.Main(os.Args[1:])) }
