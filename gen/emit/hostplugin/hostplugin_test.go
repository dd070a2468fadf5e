package hostplugin

import (
	"strings"
	"testing"

	"omh/gen/ir"
)

// pack is a spec with two skills and no operations, as a team's would be.
func pack(method string) *ir.Spec {
	skill := func(name, body string) *ir.Skill {
		return &ir.Skill{
			Decl: ir.Decl{Name: name}, Display: "acme-" + name, Description: "Do " + name,
			Method: ir.Text{Path: name + "/method.md", Body: body},
		}
	}
	return &ir.Spec{
		Product:     ir.Product{Name: "acme", Version: "1.0.0"},
		Skills:      []*ir.Skill{skill("deploy", method), skill("on-call", "Wait.")},
		HermesTools: ir.HermesTools{Names: []string{"terminal", "cronjob"}},
		Tables: []*ir.Table{
			table("AgentHosts", object{"host": "codex", "description_limit": 40, "session_placeholder": "$ID"}),
			table("HostTools", object{"host": "codex", "job": "terminal", "word": "`exec_command`"}),
		},
	}
}

func table(name string, rows ...object) *ir.Table {
	return &ir.Table{Decl: ir.Decl{Name: name}, Rows: rows}
}

const deployPage = "plugin_bundle/codex/acme/skills/acme-deploy/SKILL.md"

func TestAPackGetsEverySkillAndNoHooks(t *testing.T) {
	files, err := Emit(pack("Then use `acme-on-call`."))
	page := string(files[deployPage])
	if err != nil || len(files) != 4 || !strings.HasSuffix(page, "---\nThen use `acme-on-call`.\n") {
		t.Errorf("%v: %s", err, files)
	}
}

func TestASkillIsGivenInTheWordsOfItsHost(t *testing.T) {
	for method, want := range map[string]string{
		"Run it with `terminal` in ${HERMES_SESSION_ID}.":    "Run it with `exec_command` in $ID.",
		"Ship it. If it burns, use `acme-on-call`. Go home.": "Ship it. Go home.",
		"Ship it. Hermes has a skill for that.":              "Ship it.",
		"1. Hand over to `acme-on-call`.":                    "1. Hand over to another skill.",
		"Use `acme-deploy`, or `acme-on-call`.":              "Use `acme-deploy`, or another skill.",
		"Type `/omh accept`.":                                "Type `omh accept`.",
		"```\n`terminal`\n```":                               "```\n`terminal`\n```",
	} {
		spec := pack(method)
		spec.Tables = append(spec.Tables, table("HostSkills", object{"skill": "deploy", "when": "Use on Monday."}))
		files, err := Emit(spec)
		page := string(files[deployPage])
		if err != nil || !strings.HasSuffix(page, "deploy. Use on Monday.\"\n---\n"+want+"\n") {
			t.Errorf("%v: %s", err, page)
		}
	}
}

func TestWhatAHostCannotTakeIsAMistake(t *testing.T) {
	spec := pack("First.\nSchedule it with `cronjob`.")
	spec.Skills[1].Description = strings.Repeat("x", 41)
	_, err := Emit(spec)
	for _, want := range []string{"deploy/method.md:2:1", "no tool for the job of cronjob", "41 characters for codex"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
