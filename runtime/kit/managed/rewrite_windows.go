package managed

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// Windows decides by access lists, which only a write can test.

func canWrite(string) error { return nil }

func canOverwrite(string) bool { return false }

func checkReplaceable(string) error { return nil }

// createLike creates an empty file with the owner and the access list of the one at path.
func createLike(path, temp string, _ fs.FileInfo) (*os.File, error) {
	if !hasOneName(path) {
		return nil, errNotReplaceable
	}
	created, err := createPrivate(temp)
	if err != nil {
		return nil, err
	}
	if copySecurity(path, temp) != nil {
		return nil, errors.Join(errNotReplaceable, created.Close())
	}
	return created, nil
}

func hasOneName(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) == nil && info.NumberOfLinks == 1
}

func copySecurity(from, to string) error {
	var parts windows.SECURITY_INFORMATION = windows.OWNER_SECURITY_INFORMATION | windows.DACL_SECURITY_INFORMATION
	descriptor, err := windows.GetNamedSecurityInfo(from, windows.SE_FILE_OBJECT, parts)
	if err != nil {
		return err
	}
	owner, _, ownerErr := descriptor.Owner()
	list, _, listErr := descriptor.DACL()
	control, _, err := descriptor.Control()
	if err := errors.Join(ownerErr, listErr, err); err != nil {
		return err
	}
	if control&windows.SE_DACL_PROTECTED != 0 { // it inherits nothing from its folder
		parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(to, windows.SE_FILE_OBJECT, parts, owner, nil, list, nil)
}
