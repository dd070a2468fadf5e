// Omhgen generates omh's code, skills, plugin and reference pages from spec/.
package main

import (
	"os"
	"runtime/debug"

	"omh/gen"
)

func main() {
	debug.SetGCPercent(400) // a short run that keeps most of what it allocates
	os.Exit(gen.Main(os.Args[1:]))
}
