package install_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"omh/generated/record"
	"omh/generated/vocab"
)

// openTerminal returns the two sides of a pseudo-terminal.
func (u user) openTerminal() (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		u.T.Skip("no pseudo-terminals: ", err)
	}
	u.T.Cleanup(func() { _ = keyboard.Close() })
	u.Must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	u.Must(err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	u.Must(err)
	return keyboard, terminal
}

// atTerminal runs omh on a pseudo-terminal on which some keys were typed ahead.
func (u user) atTerminal(keys string, args ...string) error {
	keyboard, terminal := u.openTerminal()
	defer terminal.Close()
	_, err := keyboard.WriteString(keys)
	u.Must(err)
	cmd := u.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	return cmd.Run()
}

const endOfInput = "\x04"

func TestSetupAsksOnlyWhenToldTo(t *testing.T) {
	u := newUser(t, plainConfig)
	if err := u.atTerminal("2\n"+endOfInput, "setup", "--interactive"); err == nil {
		t.Error("setup went on without its answers")
	}
	if _, err := os.Stat(filepath.Join(u.Home, ".omh")); err == nil {
		t.Error("an abandoned setup wrote something")
	}

	u.Must(u.atTerminal("9\n2\n\n Codex \n"+endOfInput, "setup", "--interactive"))
	var s record.Settings
	u.JSON(&s, "settings", "show")
	if s.SkillProfile != vocab.SkillProfileCore || s.Routing != vocab.RoutingModeAuto ||
		s.DefaultExecutor != vocab.ExecutorCodex {
		t.Errorf("the answers gave %+v", s)
	}
	// A question would meet the end of input and be refused.
	u.Must(newUser(t, plainConfig).atTerminal(endOfInput, "setup"))
}

func TestStatusAtATerminalLeadsWithThisTree(t *testing.T) {
	u := newUser(t, plainConfig)
	u.InitRepo()
	u.OK("coding", "delegate", "--executor", "codex", "--record", "fix the crash in cart.py")
	other := u.Dir
	u.Dir = t.TempDir()
	u.InitRepo()
	u.OK("goal", "create", "--objective", "CSV", "--summary", "Export invoices", "--criterion", "It works")

	keyboard, terminal := u.openTerminal()
	status := u.Command("status")
	status.Stdin, status.Stdout, status.Stderr = terminal, terminal, terminal
	u.Must(errors.Join(status.Run(), terminal.Close()))
	shown, _ := io.ReadAll(keyboard) // it ends with an error once the other side is closed
	want := `^This tree: .*\nGoal: Export invoices \(0/1 .*\n\[omh\] .*\n.*not in this folder, but in ` +
		regexp.QuoteMeta(other)
	if !regexp.MustCompile(want).Match(shown) {
		t.Errorf("a person sees:\n%s", shown)
	}
	if piped := u.Run("", "status").Stdout; strings.Count(piped, "\n") != 1 {
		t.Errorf("a status bar gets:\n%s", piped)
	}
}
