package hermes

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"omh/runtime/kit/disk"
)

// machineWith creates files in a new folder, and an environment in which @ stands for it.
func machineWith(t *testing.T, files, vars map[string]string) (string, Env) {
	dir := disk.Resolve(t.TempDir())
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir, Env{OS: vars["os"], Lookup: func(name string) (string, bool) {
		value, ok := vars[name]
		if name == "HERMES_MANAGED_DIR" {
			value, ok = "@/etc", true
		}
		return strings.ReplaceAll(value, "@", dir), ok
	}}
}

type m = map[string]string

func TestActiveHome(t *testing.T) {
	work := m{
		".hermes/active_profile": "Work\r\n", ".hermes/profiles/work/x": "",
		"data/active_profile": "a", "data/profiles/a/x": "",
	}
	for _, c := range []struct {
		files, vars m
		want        string // empty for an error
	}{
		{nil, m{"HOME": "@", "HERMES_HOME": " "}, ".hermes"},
		{nil, m{"os": "windows", "LOCALAPPDATA": "@/local"}, "local/hermes"},
		{nil, m{"os": "windows", "USERPROFILE": "@"}, "AppData/Local/hermes"},
		{work, m{"HOME": "@"}, ".hermes/profiles/work"},
		{work, m{"HOME": "@", "HERMES_HOME": "@/.hermes/"}, ".hermes/profiles/work"},
		{work, m{"HOME": "@", "HERMES_HOME": "@/.hermes/profiles/play"}, ".hermes/profiles/play"},
		{work, m{"HOME": "@", "HERMES_HOME": "@/data"}, "data/profiles/a"},
		{work, m{"HOME": "@", "HERMES_HOME": "@/other"}, "other"},
		{m{".hermes/active_profile": "default"}, m{"HOME": "@"}, ".hermes"},
		{m{".hermes/active_profile": "gone"}, m{"HOME": "@"}, ""},
		{m{".hermes/active_profile": ".."}, m{"HOME": "@"}, ""},
		{nil, nil, ""},
	} {
		dir, env := machineWith(t, c.files, c.vars)
		home, err := env.ActiveHome()
		if (err != nil) != (c.want == "") || err == nil && home.Dir != filepath.Join(dir, c.want) {
			t.Errorf("%v: got %q, %v; want %q", c.vars, home.Dir, err, c.want)
		}
	}
}

func TestProfiles(t *testing.T) {
	files := m{"profiles/a/.managed": "", "profiles/b/x": "", "profiles/Not Valid/x": "", "profiles/file": ""}
	dir, env := machineWith(t, files, nil)
	var got []string
	for _, home := range env.Profiles(Home{filepath.Join(dir, "profiles", "b")}) {
		got = append(got, fmt.Sprint(home.Profile(), " ", env.Managed(home)))
	}
	if want := []string{"default false", "a true", "b false"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestReadConfig(t *testing.T) {
	dir, env := machineWith(t, m{
		"notes/x": "", "team/x": "", "h/relative/x": "", "h/skills/x": "",
		"etc/config.yaml": "plugins: {disabled: [weather]}\nskills: {disabled: [ignored]}",
		"h/config.yaml": `
skills:
  external_dirs: [~/notes, '${TEAM}', $TEAM/, relative, skills, $UNSET]
  disabled: ascii-art
plugins: {enabled: [omh, weather]}
model:
  default: ${MODEL}
  provider: router
  api_key: SECRET
  base_url: https://user:SECRET@example.com
  aliases: {Fast: a/b/c, bare: small, deep: loses}
model_aliases: {deep: {model: big}}
providers: {local: {api_key: SECRET}}
fallback_model: {provider: p, model: f, api_key: SECRET}
mcp_servers: {files: {env: {TOKEN: SECRET}}}
`}, m{"HOME": "@", "TEAM": "@/team", "MODEL": "chat"})
	got, err := env.ReadConfig(Home{filepath.Join(dir, "h")})
	in := func(name string) string { return filepath.Join(dir, name) }
	want := Config{
		Exists: true, Digest: got.Digest,
		ExternalDirs: []string{in("notes"), in("team"), in("h/relative")}, MissingDirs: []string{in("h/$UNSET")},
		DisabledSkills: []string{"ascii-art"},
		EnabledPlugins: []string{"omh", "weather"}, MCPServers: []string{"files"},
		Tools: got.Tools, DisabledPlugins: []string{"weather"},
		Models: Models{
			Default: Model{"router", "chat", false},
			Aliases: map[string]Model{
				"fast": {"a", "b/c", false}, "bare": {"router", "small", false}, "deep": {"custom", "big", false},
			},
			Auxiliary: map[string]Model{}, Fallbacks: []Model{{"p", "f", false}},
		},
	}
	if err != nil || !reflect.DeepEqual(got, want) || !got.PluginEnabled("omh") || got.PluginEnabled("weather") {
		t.Errorf(" got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestShapesThatHermesTreatsSpecially(t *testing.T) {
	dir, env := machineWith(t, m{"config.yaml": "model: a\nplugins: {enabled: omh}\nmodel: b\n"}, nil)
	got, err := env.ReadConfig(Home{dir})
	if err != nil || got.PluginEnabled("omh") || got.Models.Default.Name != "b" || got.RepeatedKey == nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFindSkills(t *testing.T) {
	dir, _ := machineWith(t, m{
		".staging/plan/SKILL.md":   "no front matter",
		"a/SKILL.md":               "\ufeff---\r\nname: 'plan'\r\n---\r\n",
		"a/references/plan.md":     "",
		"a/scripts/inner/SKILL.md": "",
		"b/SKILL.md":               "---\nname: broken\ndescription: Use when: x\n---\n",
		"d/SKILL.md":               "---\nname: top\nmetadata:\n  name: nested\n---\n",
		"node_modules/c/SKILL.md":  "",
		"scripts/plan.md":          "",
	}, nil)
	_ = os.Symlink(dir, filepath.Join(dir, "loop"))
	var got []string
	wanted := []string{"plan", "a", "broken", "d", "nested"}
	for _, skill := range FindSkills([]string{dir, filepath.Join(dir, "a")}, wanted) {
		got = append(got, fmt.Sprint(skill.Names))
	}
	if want := []string{"[plan]", "[plan a]", "[broken]", "[d]", "[plan]"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPluginDirsGoByManifestName(t *testing.T) {
	dir, _ := machineWith(t, m{
		"plugins/omh/plugin.yaml":    "kind: standalone",
		"plugins/omh.bak/plugin.yml": "name: omh",
		"plugins/z/plugin.yaml":      "name: z",
	}, nil)
	want := []string{filepath.Join(dir, "plugins", "omh"), filepath.Join(dir, "plugins", "omh.bak")}
	if got := (Home{dir}).PluginDirs("omh"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
