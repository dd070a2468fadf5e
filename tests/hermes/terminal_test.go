//go:build hermes && unix

package hermes

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
)

var escapes = regexp.MustCompile(`\x1b\[[0-9;?]*[ -/]*[@-~]`)

// terminal is Hermes' interactive chat, with a person at the keyboard.
type terminal struct {
	*host
	keyboard *os.File

	mu     sync.Mutex
	screen []byte // since the last line was typed
}

func (h *host) openTerminal(flags ...string) *terminal {
	h.t.Helper()
	argv := slices.Concat(hermesCommand, []string{"chat"}, flags)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = h.project, append(slices.Clone(h.env), "TERM=xterm", "PROMPT_TOOLKIT_NO_CPR=1")
	keyboard, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	h.must(err)
	h.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it leads a process group of its own
		_, _ = cmd.Wait(), keyboard.Close()
	})
	term := &terminal{host: h, keyboard: keyboard}
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			term.mu.Lock()
			term.screen = append(term.screen, buffer[:n]...)
			term.mu.Unlock()
		}
	}()
	term.await("❯")
	return term
}

// await returns what has appeared since the last line was typed, once some text is among it.
func (term *terminal) await(text string) (shown string) {
	term.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		term.mu.Lock()
		shown = escapes.ReplaceAllString(string(term.screen), "")
		term.mu.Unlock()
		if strings.Contains(shown, text) {
			return shown
		}
	}
	term.t.Fatalf("%q never appeared in:\n%s", text, shown[max(0, len(shown)-3000):])
	return ""
}

// enter types a line and waits for some text in reply.
func (term *terminal) enter(line, reply string) string {
	term.t.Helper()
	term.mu.Lock()
	term.screen = nil
	term.mu.Unlock()
	for _, keys := range []string{line, "\r"} {
		time.Sleep(500 * time.Millisecond) // keys that come at once are taken for a paste
		_, err := term.keyboard.WriteString(keys)
		term.must(err)
	}
	return term.await(reply)
}

// chat is host.chat within this terminal's session. The script needs no closing words.
func (term *terminal) chat(text string, script ...reply) turn {
	term.t.Helper()
	closing := "Turn-" + time.Now().Format("150405.000")
	end := term.model.follow(append(script, say(closing)))
	output := term.enter(text, closing)
	requests, _ := end()
	return turn{requests: requests, output: output}
}
