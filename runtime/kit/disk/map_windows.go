package disk

import "math"

// Map reads a regular file, or gives nil if it cannot. Windows would not let a mapped file be replaced.
func Map(path string) (content []byte, release func()) {
	content, _ = Head(path, math.MaxInt32)
	return content, func() {}
}
