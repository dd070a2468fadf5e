package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"omh/generated/record"
	"omh/generated/vocab"
)

// atTerminal runs omh on a pseudo-terminal on which some keys were typed ahead.
func (u user) atTerminal(keys string, args ...string) error {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		u.T.Skip("no pseudo-terminals: ", err)
	}
	defer keyboard.Close()
	u.Must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	u.Must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	u.Must(err)
	defer terminal.Close()
	_, err = keyboard.WriteString(keys)
	u.Must(err)
	cmd := u.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	return cmd.Run()
}

const endOfInput = "\x04"

func TestSetupAsksAtATerminal(t *testing.T) {
	u := newUser(t, plainConfig)
	if err := u.atTerminal("2\n"+endOfInput, "setup"); err == nil {
		t.Error("setup went on without its answers")
	}
	if _, err := os.Stat(filepath.Join(u.Home, ".omh")); err == nil {
		t.Error("an abandoned setup wrote something")
	}

	u.Must(u.atTerminal("9\n2\n\n Codex \n"+endOfInput, "setup"))
	var s record.Settings
	u.JSON(&s, "settings", "show")
	if s.SkillProfile != vocab.SkillProfileCore || s.Routing != vocab.RoutingModeAuto ||
		s.DefaultExecutor != vocab.ExecutorCodex {
		t.Errorf("the answers gave %+v", s)
	}
	// A question would meet the end of input and be refused.
	u.Must(u.atTerminal(endOfInput, "setup"))
	u.Must(newUser(t, plainConfig).atTerminal(endOfInput, "setup", "--yes"))
}
