package reach

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.yaml.in/yaml/v3"

	"omh/gen/ir"
	"omh/gen/skilldir"
)

// FindOMH returns the omh that came with this omhgen, or else the one on PATH.
func FindOMH() (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "omh")); err == nil {
			return beside, nil
		}
	}
	found, err := exec.LookPath("omh")
	if err != nil {
		return "", errors.New("eval asks omh's router, and omh is neither beside omhgen nor on PATH; install it")
	}
	return found, nil
}

// An installed skill is one in a throw-away Hermes home, with the examples that the router may learn from.
type installed struct {
	folder   *skilldir.Folder
	examples []string
}

// ask returns the skill that each request is sent to, or NoSkill. It asks the real omh, in a
// home of its own, so the answers are those that users will get.
func ask(ctx context.Context, omh string, skills []installed, requests []Request) ([]string, error) {
	home, err := os.MkdirTemp("", "omhgen-eval-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	hermes := filepath.Join(home, ".hermes")
	if err := install(hermes, skills); err != nil {
		return nil, err
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, omh, args...)
		cmd.Dir = home
		cmd.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "HERMES_HOME=" + hermes, "OMH_HOME=" + home}
		return cmd
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "omhgen"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: command("mcp", "serve")}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", omh, err)
	}
	defer func() { _ = session.Close() }()
	choices := make([]string, len(requests))
	for i, request := range requests {
		ranked, err := rank(ctx, session, request.Text)
		choices[i] = NoSkill
		switch {
		case err != nil || len(ranked) == 0:
		case !ranked[0].isInstalled():
			choices[i] = ranked[0].Skill
		default: // Ranking first is not enough: a chat gets a hint only for a clear match.
			hint := command("chat", "route-hint", "--prompt-context", "--json", "--stdin")
			choices[i], err = outcomeInChat(hint, request, ranked)
		}
		if err != nil {
			return nil, fmt.Errorf("%s did not route %q: %w", omh, request.Text, err)
		}
	}
	return choices, nil
}

// install dates the files back, because omh reads again, for every request, a skill that was written a moment ago.
func install(hermes string, skills []installed) error {
	for i, skill := range skills {
		if err := skill.write(filepath.Join(hermes, "skills", fmt.Sprint(i))); err != nil {
			return err
		}
	}
	earlier := time.Now().Add(-time.Hour)
	return filepath.WalkDir(hermes, func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, os.Chtimes(path, earlier, earlier))
	})
}

// A candidate is a skill in the router's ranking.
type candidate struct {
	Skill, Display, Category string
	Score                    int
}

func (c candidate) isInstalled() bool { return c.Category == "installed" }

// outcomeInChat returns the first candidate if a chat's first turn gets a hint for it. A request that gets none
// because two installed skills fit it alike is lost to the one that it is not meant for.
func outcomeInChat(hint *exec.Cmd, request Request, ranked []candidate) (string, error) {
	const rivalScore = 20
	hint.Stdin = strings.NewReader(request.Text)
	printed, err := hint.Output()
	var answer struct {
		Hint string `json:"prompt_context"`
	}
	if err := cmp.Or(err, json.Unmarshal(printed, &answer)); err != nil {
		return "", err
	}
	if strings.Contains(answer.Hint, " "+ranked[0].Display+". ") {
		return ranked[0].Display, nil
	}
	own := slices.IndexFunc(ranked, func(c candidate) bool { return c.Display == request.Skill })
	if len(ranked) == 2 && own >= 0 && ranked[1].isInstalled() && ranked[1].Score >= rivalScore {
		return ranked[1-own].Display, nil
	}
	return NoSkill, nil
}

// rank returns the two likeliest skills, or none for a request that needs none.
func rank(ctx context.Context, session *mcp.ClientSession, request string) ([]candidate, error) {
	arguments := map[string]any{"message": request, "limit": 2}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "omh_recommend", Arguments: arguments})
	if err != nil {
		return nil, err
	}
	var text string
	for _, content := range result.Content {
		if content, isText := content.(*mcp.TextContent); isText {
			text += content.Text
		}
	}
	var answer struct {
		Action          string
		Recommendations []candidate
	}
	if result.IsError || json.Unmarshal([]byte(text), &answer) != nil {
		return nil, errors.New(text)
	}
	if answer.Action == "fallback" {
		return nil, nil
	}
	return answer.Recommendations, nil
}

// write leaves out what the skill needs in order to run. The router would not offer it in a home that has none of that.
func (s installed) write(parent string) error {
	page := s.folder.Page
	front := map[string]any{"name": s.folder.SkillName(), "description": page.Text("description")}
	if tags := skilldir.Lookup(page.Front, skilldir.TagsKey); tags != nil {
		front["metadata"] = map[string]any{"hermes": map[string]any{"tags": tags}}
	}
	text, err := yaml.Marshal(front)
	if err != nil {
		return err
	}
	dir := filepath.Join(parent, s.folder.Name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	whole := slices.Concat([]byte("---\n"), text, []byte("---\n"+page.Body))
	return errors.Join(
		os.WriteFile(filepath.Join(dir, skilldir.PageFile), whole, 0o600),
		os.WriteFile(filepath.Join(dir, ir.ExamplesFile), []byte(strings.Join(s.examples, "\n")), 0o600))
}
