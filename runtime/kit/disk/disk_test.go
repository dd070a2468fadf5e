package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinks(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "folder")
	link := filepath.Join(root, "link")
	dangling := filepath.Join(root, "dangling")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{link: folder, dangling + ".md": "gone"} {
		if err := os.Symlink(target, name); err != nil {
			t.Skip(err)
		}
	}
	_, folderErr := Head(link, 1)
	for claim, holds := range map[string]bool{
		"a link to a folder is one":              Exists(link) && IsDir(link) && Same(link, folder),
		"a dangling link only takes its name":    Taken(dangling+".md") && !Exists(dangling+".md"),
		"a number goes before the ending":        Unused(dangling, ".md") == dangling+"-2.md",
		"a free name stays":                      Unused(dangling, "") == dangling,
		"a missing path is placed by its folder": Within(filepath.Join(link, "a", "b"), folder),
		"a longer name is not inside":            !Within(folder+"2", folder) && !Within(root, folder),
		"a folder is not read":                   folderErr != nil,
	} {
		if !holds {
			t.Error("untrue:", claim)
		}
	}
}
