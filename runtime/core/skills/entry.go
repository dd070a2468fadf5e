package skills

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match/index"
)

const (
	examplesFile        = "examples.txt"
	maxNameBytes        = 64 // as in Hermes
	maxDescriptionChars = 160
)

// An entry is what an index keeps of one SKILL.md.
type entry struct {
	path        string
	stamp       string // of the file and its examples when they were read
	name        string // "" for a file that is not routed
	lostName    string // the name that it would have, if an earlier skill had not taken it
	formerNames string // separated by spaces
	description string
	needsJSON   string // decoded only for the few skills that match a request
	fault       string // why the file could not be read, if so
	bundled     bool   // it came with Hermes
}

func (e *entry) routed() bool { return e.name != "" }

func (e *entry) isCurrent() bool { return stateOfSkill(e.path).stamp == e.stamp }

// isThere is asked before a skill is named, because a turn's index may be older than the skill's removal.
func (e *entry) isThere() bool { return disk.Exists(e.path) }

func (e *entry) needs() hermes.Needs {
	var needs hermes.Needs
	_ = json.Unmarshal([]byte(e.needsJSON), &needs) // an entry with none has no needs
	return needs
}

// A fileState is what the disk says of some files now.
type fileState struct {
	stamp   string
	settled bool // the next write is sure to change the stamp
}

func stateOf(paths ...string) fileState {
	state := fileState{settled: true}
	for _, path := range paths {
		state.stamp += "/"
		if info, err := os.Stat(path); err == nil {
			state.stamp += disk.Stamp(info)
			state.settled = state.settled && disk.Settled(info)
		}
	}
	return state
}

// toKeep returns the stamp to store. That of a file which may still change unseen is equal to no later one.
func (s fileState) toKeep() string {
	if !s.settled {
		return ""
	}
	return s.stamp
}

func stateOfSkill(path string) fileState {
	return stateOf(path, filepath.Join(filepath.Dir(path), examplesFile))
}

// readEntry reads one skill. A copy of one of omh's own skills gives an entry that is not routed and has no fault.
func readEntry(path string, language index.Language) (entry, index.Vector) {
	e := entry{path: path, stamp: stateOfSkill(path).toKeep()}
	file, err := readSkillFile(path)
	if err != nil {
		e.fault = codec.OneLine(err.Error())
		return e, nil
	}
	if ours := Lookup(file.Name); ours != nil && ours.Display == file.Name {
		return e, nil
	}
	needs, _ := json.Marshal(file.Needs) // lists of strings always encode
	e.name = file.Name
	e.formerNames = file.FormerNames
	e.needsJSON = string(needs)
	e.description = record.Summary.Clean(codec.Clip(codec.OneLine(file.Description), maxDescriptionChars))
	examples, _ := readText(filepath.Join(filepath.Dir(path), examplesFile)) // its other text still routes it
	return e, language.VectorOf(index.Document{
		Name: file.Name, Description: file.Description, Tags: file.Tags, Body: file.Body,
		Examples: index.ParseExamples(examples),
	})
}

// readSkillFile also settles the skill's name. Hermes loads a skill by its own name or by its folder's, and a hint
// repeats only one that is a plain word.
func readSkillFile(path string) (hermes.SkillFile, error) {
	text, err := readText(path)
	if err != nil {
		return hermes.SkillFile{}, err
	}
	file, err := hermes.ParseSkillFile(text)
	if err != nil {
		return file, err
	}
	names := []string{file.Name, filepath.Base(filepath.Dir(path))}
	plain := slices.IndexFunc(names, func(name string) bool {
		return len(name) <= maxNameBytes && record.ID.Accepts(name) && !codec.HasSecret(name)
	})
	if plain < 0 {
		return file, errors.New("its name must be at most 64 letters, digits, '.', '_' or '-'")
	}
	file.Name = names[plain]
	return file, nil
}

func readText(path string) (string, error) {
	content, err := disk.Head(path, policy.SkillFileBytes+1)
	if err != nil {
		return "", err
	}
	if len(content) > policy.SkillFileBytes {
		return "", fmt.Errorf("it is larger than %d KiB", policy.SkillFileBytes>>10)
	}
	text, err := codec.Text(content)
	return codec.UnixLines(text), err
}
