package testrun

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// CheckManifests names a file such as package.json, in root or a subproject, that is not a JSON object.
// [Propose] cannot see the tests that such a file declares.
func CheckManifests(root string) error {
	var names []string
	for _, hint := range policy.CheckHints {
		for _, name := range hint.Files {
			if hint.Script != "" && path.Ext(name) == ".json" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, folder := range append([]string{"."}, subprojects(root)...) {
		for _, name := range names {
			file := filepath.Join(root, folder, name)
			if err := checkManifest(file); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return nil
}

func checkManifest(file string) error {
	data, _ := disk.Head(file, policy.InputBytes) // one that is missing declares nothing
	if _, isObject := decodeObject(data); isObject {
		return nil
	}
	text, err := codec.Text(data)
	return cmp.Or(err, codec.Syntax([]byte(text)), errors.New("it is not a JSON object"))
}
