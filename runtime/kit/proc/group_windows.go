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

// guardsAttached is false because Windows itself ends a job when omh, which holds its only handle, is killed.
const guardsAttached = false

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// ownProgram returns a path that starts another copy of omh.
func ownProgram() (string, error) { return os.Executable() }

func startGroup(cmd *exec.Cmd, w watch) (group, error) {
	// Suspended, so that it starts nothing before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := wrapBatchFile(cmd); err != nil {
		return group{}, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}, err
	}
	g := group{job: job}
	if !w.Detached {
		err = g.endOnClose()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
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

// wrapBatchFile starts a batch file, such as npm.cmd, through cmd.exe in a way that keeps its arguments as they are.
func wrapBatchFile(cmd *exec.Cmd) error {
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); cmd.Err != nil || ext != ".bat" && ext != ".cmd" {
		return nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.SysProcAttr.CmdLine, err = batchCommandLine(filepath.FromSlash(cmd.Path), cmd.Args[1:])
	cmd.Path = filepath.Join(system, "cmd.exe")
	return err
}

func (g group) endOnClose() error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(
		g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)),
	)
	return err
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
	resume := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	status, _, _ := resume.Call(uintptr(process))
	if status != 0 {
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

// endWithDaemons is end, since nothing can leave a job.
func (g group) endWithDaemons(stop os.Signal, grace time.Duration) error { return g.end(stop, grace) }

// endAbandoned is how the guard ends a program.
func endAbandoned(w watch, _ bool) error { return w.Leader.End(w.Grace) }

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
	const access = windows.PROCESS_QUERY_LIMITED_INFORMATION | windows.SYNCHRONIZE
	process, err := windows.OpenProcess(access, false, uint32(pid))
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

// isPrivate holds for any folder, as each user has a temporary folder of their own.
func isPrivate(os.FileInfo) bool { return true }
