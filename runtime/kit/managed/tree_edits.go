package managed

import (
	"maps"
	"slices"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// originals holds the text of installed files by its digest.
type originals map[string]string

// carry tries to keep the user's edit of a file that we installed and still want. It reports whether it can.
func (p *TreePlan) carry(name string) (bool, error) {
	installed := p.old.Files[name]
	if p.Originals == "" || installed == "" {
		return false, nil
	}
	if installed == p.next.Files[name] {
		p.Kept = append(p.Kept, name)
		return true, nil
	}
	original, found := p.original(name)
	if !found {
		return false, nil
	}
	ours, err := p.files[name].Read()
	if err != nil {
		return false, err
	}
	data, err := disk.Head(p.abs(name), largeFile+1)
	if err != nil {
		return false, err
	}
	users, notText := codec.Text(data)
	if notText != nil || len(data) > largeFile {
		return false, nil //nolint:nilerr // Such a file is in the way, like any edit that does not merge.
	}
	merged, clean := merge(original, users, string(ours))
	if clean {
		p.Merge = append(p.Merge, name)
		p.merged[name] = []byte(merged)
	}
	return clean, nil
}

// original returns the text with which a file was installed.
func (p *TreePlan) original(name string) (text string, found bool) {
	digest := p.old.Files[name]
	if text, found := p.storedOriginals()[digest]; found {
		return text, true
	}
	if p.FindOriginal == nil {
		return "", false
	}
	for _, candidate := range p.FindOriginal(name) {
		if Digest(candidate) == digest {
			p.originals[digest] = string(candidate)
			return string(candidate), true
		}
	}
	return "", false
}

func (p *TreePlan) storedOriginals() originals {
	if p.originals == nil {
		p.originals = originals{}
		_ = readRecord(p.Originals, &p.originals) // a damaged copy only means that edits cannot be merged
	}
	return p.originals
}

// SaveOriginals keeps the text of each wanted file, and the earlier text of those that the user has edited.
// Applying begins with it. Call it sooner if what FindOriginal reads is about to go.
func (p *TreePlan) SaveOriginals() error {
	atRest := maps.Equal(p.old.Files, p.next.Files) && len(p.leftEdited) == 0 && disk.Taken(p.Originals)
	if p.Originals == "" || len(p.files) == 0 || p.originalsSaved || atRest {
		return nil
	}
	next := originals{}
	for _, file := range p.files {
		data, err := file.Read()
		if err != nil {
			return err
		}
		next[Digest(data)] = string(data)
	}
	for _, name := range slices.Concat(p.Merge, p.leftEdited) {
		if text, found := p.storedOriginals()[p.old.Files[name]]; found {
			next[p.old.Files[name]] = text
		}
	}
	p.originalsSaved = true
	return writeRecord(p.Originals, next)
}

// DropEdits makes every edit one that is in the way, so that Force replaces it.
func (p *TreePlan) DropEdits() {
	for _, name := range slices.Concat(p.Kept, p.Merge) {
		p.block(name, name)
	}
	slices.Sort(p.Edited)
	p.Kept = nil
	p.Merge = nil
}

// Spare takes paths out of Edited, so that even Force leaves them as they are.
func (p *TreePlan) Spare(spared func(path string) bool) {
	for _, name := range p.blocked {
		// The user's text still stems from the version that it was installed with.
		if installed := p.old.Files[name]; spared(name) && installed != "" {
			p.next.Files[name] = installed
			p.leftEdited = append(p.leftEdited, name)
		}
	}
	p.Edited = slices.DeleteFunc(p.Edited, spared)
	p.blocked = slices.DeleteFunc(p.blocked, spared)
}
