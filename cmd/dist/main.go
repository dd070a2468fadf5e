// Dist builds the release archives and their checksums in dist/. Run it from the root of the repository.
// Arguments such as linux/amd64 choose the platforms; with none it builds all six.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
)

// stamp is the date of every archived file, so that one commit always gives the same bytes.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func main() {
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	if err := run(*out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

var allPlatforms = []string{
	"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
}

func run(out string, platforms []string) error {
	for _, platform := range platforms {
		if !slices.Contains(allPlatforms, platform) {
			return fmt.Errorf("there is no platform %s; choose from %s", platform, strings.Join(allPlatforms, ", "))
		}
	}
	if len(platforms) == 0 {
		platforms = allPlatforms
	}
	shared, err := sharedFiles()
	if err == nil {
		err = os.MkdirAll(out, 0o755)
	}
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, data, err := archive(system, arch, shared)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), data, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", codec.Digest(data), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// sharedFiles returns what every archive holds besides the programs. The README's links lead into the manual.
func sharedFiles() (map[string][]byte, error) {
	listed, err := exec.Command("git", "ls-files", "-z", "README.md", "CHANGELOG.md", "docs").Output()
	if err != nil {
		return nil, fmt.Errorf("git ls-files: %w", err)
	}
	files := map[string][]byte{}
	for path := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		name := strings.Replace(path, "docs/reference/man/", "man/man1/", 1)
		if files[name], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	completions := map[string]string{"bash": "omh.bash", "zsh": "_omh", "fish": "omh.fish", "powershell": "omh.ps1"}
	for shell, name := range completions {
		files["completions/"+name], err = goTool(nil, "run", "./cmd/omh", "completion", shell)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func goTool(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

// programs vets and builds omh and omhgen for one platform, and returns them by their file names.
func programs(system, arch string) (map[string][]byte, error) {
	target := []string{"GOOS=" + system, "GOARCH=" + arch}
	if _, err := goTool(target, "vet", "./cmd/omh", "./runtime/...", "./generated/..."); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "omh-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	_, err = goTool(target, "build", "-trimpath", "-ldflags=-s -w", "-o", dir, "./cmd/omh", "./cmd/omhgen")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	built := map[string][]byte{}
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		built[name], err = os.ReadFile(filepath.Join(dir, name))
	}
	return built, err
}

// archive returns the archive for one platform, and its name.
func archive(system, arch string, shared map[string][]byte) (name string, data []byte, err error) {
	built, err := programs(system, arch)
	if err != nil {
		return "", nil, fmt.Errorf("%s/%s: %w", system, arch, err)
	}
	name = fmt.Sprintf("%s_%s_%s_%s", policy.Name, policy.Version, system, arch)
	tree := fstest.MapFS{}
	for program, content := range built {
		tree[name+"/"+program] = &fstest.MapFile{Data: content, Mode: 0o755, ModTime: stamp}
	}
	for path, content := range shared {
		tree[name+"/"+path] = &fstest.MapFile{Data: content, Mode: 0o644, ModTime: stamp}
		for dir := filepath.Dir(name + "/" + path); dir != "."; dir = filepath.Dir(dir) {
			tree[filepath.ToSlash(dir)] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
		}
	}
	var out bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(tree), zipped.Close())
		return name + ".zip", out.Bytes(), err
	}
	compressed := gzip.NewWriter(&out)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(tree), tarred.Close(), compressed.Close())
	return name + ".tar.gz", out.Bytes(), err
}
