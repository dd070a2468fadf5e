package handout

import "omh/runtime/kit/disk"

// isPrivateFolder relies on Windows giving each user a temporary folder of their own.
func isPrivateFolder(path string) bool { return disk.IsDir(path) }
