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
	keyboard, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 400})
	h.must(err)
	h.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it leads a process group of its own
		_ = cmd.Wait()
		_ = keyboard.Close()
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

// await returns what has appeared since the last line was typed, once it holds some texts, in order.
func (term *terminal) await(texts ...string) (shown string) {
	term.t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for ; time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		term.mu.Lock()
		shown = escapes.ReplaceAllString(string(term.screen), "")
		term.mu.Unlock()
		if holdsInOrder(shown, texts) {
			return shown
		}
	}
	term.t.Fatalf("%q never appeared in:\n%s", texts, shown[max(0, len(shown)-3000):])
	return ""
}

func holdsInOrder(text string, parts []string) (found bool) {
	for _, part := range parts {
		if _, text, found = strings.Cut(text, part); !found {
			break
		}
	}
	return found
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

// chat is [terminal.play] for a script that has no closing words.
func (term *terminal) chat(text string, script ...reply) turn {
	term.t.Helper()
	return term.play(text, append(script, say("Done."))...)
}

// play is host.chat within this terminal's session.
func (term *terminal) play(text string, script ...reply) turn {
	term.t.Helper()
	closing := "Turn-" + time.Now().Format("150405.000")
	script = slices.Clone(script)
	script[len(script)-1].text += " " + closing
	end := term.model.follow(script)
	term.enter(text, closing)
	// Hermes closes the box around a reply once the turn is over.
	output := term.await(closing, "╯")
	requests, _ := end()
	return turn{requests: requests, output: output}
}
