package reach

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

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

// ask returns the router's first choice for each request, or NoSkill. It asks the real omh, in a
// home of its own, so the answers are those that users will get.
func ask(ctx context.Context, omh string, skills []installed, requests []string) ([]string, error) {
	home, err := os.MkdirTemp("", "omhgen-eval-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	hermes := filepath.Join(home, ".hermes")
	for i, skill := range skills {
		if err := skill.write(filepath.Join(hermes, "skills", fmt.Sprint(i))); err != nil {
			return nil, err
		}
	}
	server := exec.CommandContext(ctx, omh, "mcp", "serve")
	server.Dir = home
	server.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "HERMES_HOME=" + hermes}
	client := mcp.NewClient(&mcp.Implementation{Name: "omhgen"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", omh, err)
	}
	defer func() { _ = session.Close() }()
	choices := make([]string, len(requests))
	for i, request := range requests {
		choices[i], err = firstChoice(ctx, session, request)
		if err != nil {
			return nil, fmt.Errorf("%s did not route %q: %w", omh, request, err)
		}
	}
	return choices, nil
}

func firstChoice(ctx context.Context, session *mcp.ClientSession, request string) (string, error) {
	arguments := map[string]any{"message": request, "limit": 1}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "omh_recommend", Arguments: arguments})
	if err != nil {
		return "", err
	}
	var text string
	for _, content := range result.Content {
		if content, isText := content.(*mcp.TextContent); isText {
			text += content.Text
		}
	}
	var answer struct {
		Action          string
		Recommendations []struct{ Skill string }
	}
	if result.IsError || json.Unmarshal([]byte(text), &answer) != nil {
		return "", errors.New(text)
	}
	if answer.Action == "fallback" || len(answer.Recommendations) == 0 {
		return NoSkill, nil
	}
	return answer.Recommendations[0].Skill, nil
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
