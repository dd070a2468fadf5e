//go:build extras

package evidence_test

import (
	"cmp"
	"html"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omh/tests/harness"
)

// phone shows the report in a frame as wide as a small phone, which a headless window cannot
// be, and writes down whether it overflows.
const phone = `<body style="margin:0"><iframe src="page.html" style="border:0;width:360px;height:1500px" onload="
	const page = this.contentDocument;
	document.title = [page.documentElement.scrollWidth <= 360, page.title,
		page.querySelectorAll('.steps li').length, page.scripts.length]"></iframe>`

// TestTheReportInChromium keeps its screenshots in the folder that OMH_SCREENSHOTS names, if any.
func TestTheReportInChromium(t *testing.T) {
	u := harness.NewUser(t)
	for _, verdict := range []string{"failed", "passed"} {
		run := newRun(u, "--trigger", hostile+strings.Repeat("long", 30))
		for _, step := range []string{
			"wrapper --prompt-dispatched", "delegate --observed", "wrapper --verification-observed",
			"review --reviewer maintainer --status " + verdict,
		} {
			u.Run("", strings.Fields("runtime "+step+" --run "+run)...)
		}
	}
	u.Run("", "runtime", "report", "--html", "page.html")
	if err := os.WriteFile(filepath.Join(u.Dir, "phone.html"), []byte(phone), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, view := range []struct {
		name, page, size, scheme string
		dark                     bool
	}{{"desktop-light", "page.html", "1000,1100", "1", false}, {"phone-dark", "phone.html", "500,1500", "0", true}} {
		shot := filepath.Join(cmp.Or(os.Getenv("OMH_SCREENSHOTS"), u.Dir), view.name+".png")
		dom := chromium(t, "--dump-dom", "--screenshot="+shot, "--window-size="+view.size,
			"--blink-settings=preferredColorScheme="+view.scheme, "file://"+filepath.Join(u.Dir, view.page))
		if view.page == "phone.html" &&
			!strings.Contains(html.UnescapeString(dom), "<title>true,omh report,14,0</title>") {
			t.Errorf("want no overflow, the title untouched, 14 steps and no script:\n%s", dom)
		}
		if dark := brightness(t, shot) < 128; dark != view.dark {
			t.Errorf("%s: the page is dark: %v", view.name, dark)
		}
	}
}

func chromium(t *testing.T, args ...string) string {
	t.Helper()
	flags := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
		"--disable-component-update --disable-sync --allow-file-access-from-files")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	output, err := exec.Command("chromium", append(append(flags, "--user-data-dir="+t.TempDir()), args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func brightness(t *testing.T, path string) uint8 {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return color.GrayModel.Convert(picture.At(2, 2)).(color.Gray).Y
}
