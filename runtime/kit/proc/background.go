package proc

import "os/exec"

// InBackground starts another copy of omh in a folder and does not wait for it. The copy has no standard streams and
// outlives this process, so its work must be short and safe to do twice.
func InBackground(dir string, args ...string) error {
	program, err := ownProgram()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, args...)
	cmd.Args[0] = "omh"
	cmd.Dir = dir
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
