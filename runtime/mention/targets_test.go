package mention

import (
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
		`edit /etc/shop/conf ~/.zshrc C:\shop\a.cs ../../x a/../../y`:      `/etc/shop/conf ~/.zshrc C:\shop\a.cs ../../x a/../../y`,
		"app/[id]/page.tsx and @scope/pkg and me@example.md":               "app/[id]/page.tsx",
	} {
		if got := strings.Join(Targets(text, t.TempDir()), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
