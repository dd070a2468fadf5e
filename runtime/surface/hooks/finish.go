package hooks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/core/verdict"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// HookPreVerify implements op.HooksHandler.
func (Area) HookPreVerify(r *env.Reader, args *op.HookPreVerifyArgs) (*record.HookReply, error) {
	reply := &record.HookReply{}
	chosen, err := settings.Load(r.Home)
	if err != nil || !chosen.VerifyBeforeFinish || args.Attempt > 0 || !isLocal(args.TerminalKind) {
		return reply, err
	}
	var reasons []string
	projects, problem := editedProjects(r, args.ChangedPaths)
	for _, project := range projects {
		status, err := verdict.Status(r, project.Dir)
		if err != nil {
			problem = err
		} else if len(status.Missing) > 0 {
			reasons = append(reasons, sendBack(project, status))
		}
	}
	if problem != nil {
		reply.Warning = codec.Redact(problem.Error())
	}
	if len(reasons) > 0 {
		reply.Directive = &record.HookDirective{Action: "continue", Message: strings.Join(reasons, "\n\n")}
	}
	return reply, nil
}

// editedProjects returns the declared checks of each project in which more than prose was edited.
func editedProjects(r *env.Reader, paths []string) (projects []verdict.Checks, problem error) {
	asked := map[string]bool{}
	for _, path := range paths {
		dir := filepath.Dir(r.Abs(path))
		if asked[dir] || isProse(path) {
			continue
		}
		asked[dir] = true
		checks, err := verdict.LoadChecks(dir)
		if err != nil {
			problem = err
		} else if len(checks.List) > 0 && !slices.ContainsFunc(projects, func(c verdict.Checks) bool { return c.Dir == checks.Dir }) {
			projects = append(projects, checks)
		}
	}
	return projects, problem
}

func isProse(path string) bool {
	name, folder := strings.ToLower(filepath.Base(path)), strings.ToLower(filepath.Base(filepath.Dir(path)))
	if ext := filepath.Ext(name); (ext == ".txt" || ext == ".mdx") && slices.Contains(policy.ProseFolders, folder) {
		return !strings.HasPrefix(name, "requirements") && name != "cmakelists.txt"
	}
	return slices.ContainsFunc(policy.ProseFiles, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name)
		return matches
	})
}

func sendBack(project verdict.Checks, status *record.VerifyStatus) string {
	var commands []string
	for _, c := range project.List {
		if slices.Contains(status.Missing, c.Name) {
			commands = append(commands, "`"+record.Summary.Clean(shell.Join(c.Command))+"`")
		}
	}
	return fmt.Sprintf("[omh] The checks that %s declares have not passed on the files as they are now: %s. "+
		"Run %s there, without a pipe, or `omh verify run` for all of them. Then report the outcome; if one fails or cannot run, say so.",
		codec.OneLine(project.Dir), status.Reason, strings.Join(commands, " and "))
}
