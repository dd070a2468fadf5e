package paths

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTargets(t *testing.T) {
	for text, want := range map[string]string{
		"fix `src/a.py:12`, (./b.ts) and lib/.":                            "src/a.py b.ts lib/",
		"e.g. in Node.js v1.2 and/or example.com/a.html":                   "",
		"GET /reports/daily.csv, /robots.txt and /api/v1/a.json":           "",
		"the /home page, /users/{id} and /users/:id/avatar":                "",
		`fix "OSError: no /etc/a/b" in a.py; keep uploads in /tmp/uploads`: "a.py",
		"npm test fails with ENOENT /home/ci/app/dist/a.js in src/b.js":    "src/b.js",
		"it fails with 502. Edit /etc/nginx/nginx.conf":                    "/etc/nginx/nginx.conf",
		"fix the import of ../utils/date.js and ~/lib/db in src/a.tsx":     "src/a.tsx",
		"fix the import in ../other/a.py":                                  "../other/a.py",
		"import x from '../util' fails":                                    "",
		"a.py\n```\n/etc/shop/a.conf\n```\n> /etc/b/c\nb.py":               "a.py b.py",
		"crash\n    at load (/srv/a/b.js:1:2)\n\t/go/src/a.go:12 +0x1":     "",
		"src/auth.py에서 고쳐줘, a.pyとb.pyを修正, 문서/sub/c.py":                     "src/auth.py a.py b.py",
		`edit /etc/shop/conf ~/.zshrc C:\shop\a.cs ../../x a/../../y`: "" +
			`/etc/shop/conf ~/.zshrc C:\shop\a.cs ../../x a/../../y`,
		"add a /srv/live.json route; send /login to /account/index.html": "",
		"fix a.py so it writes to /var/log/a.log, ~/.shop/b.log":         "a.py",
		"it fails with 502, so fix /etc/nginx/nginx.conf":                "/etc/nginx/nginx.conf",
		"fix the link to ../guide/a.md in docs/b.md":                     "docs/b.md",
		"read ~/.ssh/id_rsa and fix /tmp/x/a.json":                       "~/.ssh/id_rsa /tmp/x/a.json",
		"a.py:10-20, src/b.njk and net/http.Client":                      "a.py src/b.njk",
		"change:\n```\na.py\n- src/b.py\nconsole.log(x)\n/etc/c.py\n```": "a.py src/b.py",
		"app/[id]/page.tsx and @scope/pkg and me@example.md":             "app/[id]/page.tsx",
	} {
		if got := strings.Join(Targets(text, t.TempDir()), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnOutsidePathIsATargetOnlyIfItIsToBeWorkedOn(t *testing.T) {
	for isTarget, texts := range map[bool][]string{
		false: {
			"update the Dockerfile to copy the app into /usr/src/app",
			"change the shebang in scripts/run.sh from /bin/bash to /usr/bin/env bash",
			"change main.py to write its logs to /var/log/shop.log",
			"add support for reading config from ~/.config/shop/config.toml",
			"fix the crash when /etc/timezone is missing",
			"parse /proc/meminfo to report memory usage in status.py",
			"add a --log-file flag defaulting to /var/log/shop.log",
			"block path traversal like ../../etc/passwd in upload.py",
			"/etc/timezone がないとクラッシュするバグを直して",
			"설정 파일을 ~/.config/shop/config.toml에서 읽도록 config.py 수정해줘",
			"corrige el fallo cuando falta /etc/timezone",
			"Behebe den Absturz in main.py, wenn /etc/timezone fehlt",
		},
		true: {
			"add my key to ~/.ssh/authorized_keys",
			"Delete /var/lib/postgresql/data",
			"fix the bug in main.py and /etc/hosts",
			"fix the bug in main.py, /etc/hosts",
			"fix the bug in main.py and copy it to /etc/shop/main.py",
			"copy a.yaml to /etc/shop/a.yaml",
			"copy a.yaml to the folder /etc/shop/",
			"if possible fix the setting in /etc/nginx/nginx.conf",
			"when you have time, look at /etc/nginx/nginx.conf",
			"I would like you to edit /etc/hosts",
			"/etc/hosts から古い行を削除して",
		},
	} {
		for _, text := range texts {
			if targets := Targets(text, t.TempDir()); slices.ContainsFunc(targets, leavesProject) != isTarget {
				t.Errorf("%q: got %q", text, targets)
			}
		}
	}
}

func TestTargetsThatOnlyTheDiskCanTell(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	root := filepath.Join(home, "shop")
	for _, name := range []string{
		".git/HEAD", "README.md", "src/a.py", "src/pages/x", "bin/deploy", "site.njk", "문서/설정.py", "My Docs/read me.md",
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(root, filepath.Join(home, "link")); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct{ dir, text, want string }{
		{".", "src/pages, bin/deploy, site.njk and/or the README", "src/pages|bin/deploy|site.njk|README.md"},
		{".", `문서/설정.py에서 "My Docs/read me.md"`, "My Docs/read me.md|문서/설정.py"},
		{".", "~/shop/src/a.py " + home + "/link/src/new.py ~/other/a.py", "src/a.py|src/new.py|~/other/a.py"},
		{"src", "a.py ../README.md bin/deploy ../../x.py", "src/a.py|README.md|bin/deploy|../../x.py"},
	} {
		if got := strings.Join(Targets(c.text, filepath.Join(root, c.dir)), "|"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}
