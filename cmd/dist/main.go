// Dist builds the release archives and their checksums in dist/. Run it from the root of the repository.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing/fstest"
	"time"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
)

// stamp is the date of every archived file, so that one commit always gives the same bytes.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	shared, err := sharedFiles()
	if err == nil {
		err = errors.Join(os.RemoveAll("dist"), os.Mkdir("dist", 0o755))
	}
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, data, err := archive(system, arch, shared)
			if err == nil {
				err = os.WriteFile(filepath.Join("dist", name), data, 0o644)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%s  %s\n", codec.Digest(data), name)
			fmt.Println("dist/" + name)
		}
	}
	return os.WriteFile("dist/SHA256SUMS", sums.Bytes(), 0o644)
}

// sharedFiles returns what every archive holds besides the program.
func sharedFiles() (map[string][]byte, error) {
	pages, err := filepath.Glob("docs/reference/man/*.1")
	files := map[string][]byte{}
	add := func(name string, data []byte, failed error) { files[name], err = data, errors.Join(err, failed) }
	for _, path := range append(pages, "README.md", "CHANGELOG.md") {
		name := filepath.Base(path)
		if filepath.Ext(name) == ".1" {
			name = "man/man1/" + name
		}
		data, failed := os.ReadFile(path)
		add(name, data, failed)
	}
	for shell, name := range map[string]string{"bash": "omh.bash", "zsh": "_omh", "fish": "omh.fish", "powershell": "omh.ps1"} {
		data, failed := goTool(nil, "run", "./cmd/omh", "completion", shell)
		add("completions/"+name, data, failed)
	}
	return files, err
}

func goTool(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(append(os.Environ(), "CGO_ENABLED=0"), env...), os.Stderr
	return cmd.Output()
}

// archive vets and builds omh for one platform.
func archive(system, arch string, shared map[string][]byte) (name string, data []byte, err error) {
	target, program := []string{"GOOS=" + system, "GOARCH=" + arch}, policy.Name
	if system == "windows" {
		program += ".exe"
	}
	built := filepath.Join("dist", program)
	if _, err = goTool(target, "vet", "./cmd/omh", "./runtime/...", "./generated/..."); err == nil {
		_, err = goTool(target, "build", "-trimpath", "-ldflags=-s -w", "-o", built, "./cmd/omh")
	}
	if err != nil {
		return "", nil, fmt.Errorf("%s/%s: %w", system, arch, err)
	}
	binary, err := os.ReadFile(built)
	if err = errors.Join(err, os.Remove(built)); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("%s_%s_%s_%s", policy.Name, policy.Version, system, arch)
	tree := fstest.MapFS{name + "/" + program: {Data: binary, Mode: 0o755, ModTime: stamp}}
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
