package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, which no descendant can leave, and a console process
// group, which can be asked to stop with Ctrl-Break.
type group struct {
	leader int
	job    windows.Handle
}

func startGroup(cmd *exec.Cmd) (group, error) {
	if err := checkBatchArguments(cmd); err != nil {
		return group{}, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}, err
	}
	g := group{job: job}
	// Suspended, so that it starts nothing before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := cmd.Start(); err != nil {
		g.release()
		return group{}, err
	}
	g.leader = cmd.Process.Pid
	if err := g.admit(); err != nil {
		g.release()
		return group{}, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return g, nil
}

// checkBatchArguments keeps the promise of no shell: Windows runs a batch file,
// such as npm.cmd, through cmd.exe, which would interpret these characters.
func checkBatchArguments(cmd *exec.Cmd) error {
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext != ".bat" && ext != ".cmd" {
		return nil
	}
	for _, arg := range cmd.Args[1:] {
		if i := strings.IndexAny(arg, "\"%!^&|<>\r\n"); i >= 0 {
			return fmt.Errorf("%s is a batch file, and an argument holds %q, which cmd.exe would interpret", cmd.Path, arg[i])
		}
	}
	return nil
}

// admit puts the suspended leader in the job and lets it run.
func (g group) admit() error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(g.leader))
	if err != nil {
		return err
	}
	defer closeHandle(process)
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g group) release() { closeHandle(g.job) }

// occupied does not look, because ending an empty job costs nothing.
func (group) occupied() bool { return true }

func (g group) end(_ os.Signal, grace time.Duration) error {
	if id := identify(g.leader); id.State() == Running && g.holdsLeader() {
		if windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(g.leader)) == nil {
			await(grace, func() bool { return id.State() == Gone })
		}
	}
	return windows.TerminateJobObject(g.job, 1)
}

// holdsLeader reports whether the leader's id still names a process in the job.
func (g group) holdsLeader() bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(g.leader))
	if err != nil {
		return false
	}
	defer closeHandle(process)
	var inside int32
	isProcessInJob := windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")
	ok, _, _ := isProcessInJob.Call(uintptr(process), uintptr(g.job), uintptr(unsafe.Pointer(&inside)))
	return ok != 0 && inside != 0
}

// identify leaves Start empty when no such process is running.
func identify(pid int) Identity {
	id := Identity{PID: pid}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return id
	}
	defer closeHandle(process)
	if event, _ := windows.WaitForSingleObject(process, 0); event == windows.WAIT_OBJECT_0 {
		return id
	}
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(process, &created, &exited, &kernel, &user) == nil {
		id.Start = strconv.FormatInt(created.Nanoseconds(), 10)
	}
	return id
}

func stateOf(id Identity) State {
	if identify(id.PID) == id {
		return Running
	}
	return Gone
}

// endByIdentity ends the process tree at once: the job and the console belong
// to the omh that started it.
func endByIdentity(id Identity, _ time.Duration) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	result := Run(context.Background(), Command{
		Argv:    []string{filepath.Join(system, "taskkill.exe"), "/T", "/F", "/PID", strconv.Itoa(id.PID)},
		Timeout: killWait,
	})
	if await(killWait, func() bool { return id.State() == Gone }) {
		return nil
	}
	return errors.Join(fmt.Errorf("process %d could not be ended: %s", id.PID, result.Stderr), result.Err)
}

// copyPipe copies to the end of the pipe, which comes when the job is ended.
func copyPipe(to *stream, pipe *os.File) { _, _ = io.Copy(to, pipe) }

func closeHandle(h windows.Handle) { _ = windows.CloseHandle(h) }
