// Standin plays Codex or Claude Code, by the name that it is run under, and a check under any
// other. As an executor it speaks that program's event stream and follows the lines of its
// prompt that start with "do ". As a check it follows its arguments.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A voice is the events of one executor. Those with %q take a text.
type voice struct{ begin, message, finish, quiet, fail string }

var voices = map[string]voice{
	"codex": {
		begin:   `{"type":"thread.started","thread_id":"t-1"}` + "\n" + `{"type":"turn.started"}`,
		message: `{"type":"item.completed","item":{"type":"agent_message","text":%q}}`,
		finish:  `{"type":"turn.completed","usage":{"input_tokens":500,"cached_input_tokens":100,"output_tokens":50}}`,
		quiet:   `{"type":"turn.completed"}`,
		fail:    `{"type":"turn.failed","error":{"message":%q}}`,
	},
	"claude": {
		begin:   `{"type":"system","subtype":"init","session_id":"s-1"}`,
		message: `{"type":"assistant","message":{"content":[{"type":"text","text":%q}]}}`,
		finish: `{"type":"result","subtype":"success","is_error":false,"total_cost_usd":0.25,` +
			`"usage":{"input_tokens":10,"output_tokens":5}}`,
		quiet: `{"type":"result","subtype":"success","is_error":false}`,
		fail:  `{"type":"result","subtype":"success","is_error":true,"result":%q}`,
	},
}

func main() {
	v, isExecutor := voices[strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")]
	switch {
	case !isExecutor:
		if err := act(os.Args[1], strings.Join(os.Args[2:], " ")); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	case os.Args[1] == "sandbox":
		os.Exit(2) // It has none, so no probe can show one.
	default:
		prompt, _ := io.ReadAll(os.Stdin)
		fmt.Println(v.begin)
		e := executor{voice: v, prompt: string(prompt)}
		for line := range strings.Lines(e.prompt) {
			if step, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimSpace(line), "- "), "do "); ok {
				e.follow(step)
			}
		}
		fmt.Println(e.finish)
	}
}

type executor struct {
	voice
	prompt string
	// round is known after the step "count".
	round int
}

func (e *executor) follow(step string) {
	verb, rest, _ := strings.Cut(step, " ")
	first, others, _ := strings.Cut(rest, " ")
	switch verb {
	case "count": // Adds the unit to a file, and saves the prompt beside it under the round's number.
		unit := os.Getenv("OMH_UNIT")
		_ = add(rest, unit+"\n")
		started, _ := os.ReadFile(rest)
		e.round = strings.Count("\n"+strings.ReplaceAll(string(started), "\n", "\n\n"), "\n"+unit+"\n")
		_ = add(fmt.Sprintf("%s.%s.%d", rest, unit, e.round), e.prompt)
	case "in": // "in 2 <step>" is for the second round.
		if first == strconv.Itoa(e.round) {
			e.follow(others)
		}
	case "as": // "as step-1 <step>" is for one unit.
		if first == os.Getenv("OMH_UNIT") {
			e.follow(others)
		}
	case "tell":
		fmt.Printf(e.message+"\n", rest)
	case "vanish":
		os.Exit(0)
	case "finish":
		fmt.Println(e.finish)
	case "quiet":
		e.finish = e.quiet
	case "fail":
		fmt.Printf(e.fail+"\n", rest)
		os.Exit(1)
	default:
		_ = act(verb, rest) // It says "done" whatever happened.
	}
}

func act(verb, rest string) error {
	path, text, _ := strings.Cut(rest, " ")
	switch verb {
	case "write":
		return add(path, text+"\n")
	case "replace":
		return os.WriteFile(path, []byte(text+"\n"), 0o600)
	case "copy":
		data, err := os.ReadFile(text)
		if err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o600)
	case "lacks":
		if _, err := os.Stat(path); err == nil {
			return fmt.Errorf("%s is in the way", path)
		}
	case "report":
		return add(path, strings.Join(append(os.Args[1:], os.Environ()...), "\n")+"\n")
	case "has":
		_, err := os.Stat(path)
		return err
	case "await":
		for deadline := time.Now().Add(time.Minute); act("has", path) != nil && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
	case "sleep":
		pause, err := time.ParseDuration(path)
		time.Sleep(pause)
		return err
	case "stubborn": // Notes its id in a file, and outlives SIGTERM.
		signal.Ignore(syscall.SIGTERM)
		_ = add(path, fmt.Sprintln(os.Getpid()))
		time.Sleep(time.Minute)
	case "shell": // Runs a command line as Claude Code's shell tool does.
		return exec.Command(os.Getenv("CLAUDE_CODE_SHELL_PREFIX"), rest).Run()
	case "git":
		return exec.Command("git", strings.Fields("-c user.name=a -c user.email=a@example.com "+rest)...).Run()
	case "link":
		target, _ := filepath.Abs(text)
		return os.Symlink(target, path)
	case "wipe":
		here, _ := os.Getwd()
		return os.RemoveAll(here)
	case "say":
		fmt.Println(rest)
	case "fork":
		return exec.Command("check", "stubborn", path).Start()
	case "flood":
		fmt.Print(`{"type":"item.completed","item":{"type":"agent_message","text":"`)
		megabyte := bytes.Repeat([]byte("x"), 1<<20)
		for range 50 {
			_, _ = os.Stdout.Write(megabyte)
		}
		fmt.Println(`"}}`)
	default:
		return fmt.Errorf("no such step: %s", verb)
	}
	return nil
}

func add(path, text string) error {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(text)
	return err
}
