package managed

import (
	"io/fs"
	"os"
)

// Windows decides by access lists, which only a write can test, and a new file
// inherits its folder's.

func canWrite(string) error { return nil }

func checkOwnerCanStay(string) error { return nil }

func copyOwner(*os.File, fs.FileInfo) error { return nil }
