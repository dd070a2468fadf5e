// Omhgen generates omh's code, skills, plugin and reference pages from spec/.
package main

import (
	"os"

	"omh/gen"
)

func main() { os.Exit(gen.Main(os.Args[1:])) }
