package deliverable

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// edge is how much of each end of a binary file is looked at.
const edge = 1024

// open returns a regular file within the limit, and its digest.
func open(path string) (f *os.File, size int64, digest string, err error) {
	info, err := os.Stat(path) // before opening, which blocks on a pipe
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0, "", errors.New("does not exist")
	case err == nil && (!info.Mode().IsRegular() || info.Size() > policy.WorkFileBytes):
		return nil, 0, "", fmt.Errorf("is not a regular file of at most %d bytes", policy.WorkFileBytes)
	case err == nil:
		f, err = os.Open(path)
	}
	if err != nil {
		return nil, 0, "", fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	hash := sha256.New()
	if size, err = io.Copy(hash, io.LimitReader(f, policy.WorkFileBytes)); err != nil {
		return nil, 0, "", errors.Join(fmt.Errorf("cannot be read: %w", err), f.Close())
	}
	return f, size, hex.EncodeToString(hash.Sum(nil)), nil
}

// changedFiles says, by path, what has become of each file that is not as it was observed.
func changedFiles(card *record.WorkCard) map[string]string {
	changed := map[string]string{}
	for _, file := range card.Files {
		f, _, digest, err := open(file.Path)
		if err != nil {
			changed[file.Path] = err.Error()
			continue
		}
		if _ = f.Close(); digest != file.SHA256 {
			changed[file.Path] = "has changed since it was observed"
		}
	}
	return changed
}

// inspect checks that a file is of its stated type, or else of its extension's, and returns its text if it is text.
func inspect(path string, stated vocab.FileType, stage *record.ProcedureStep) (file record.WorkFile, text string, err error) {
	i := slices.IndexFunc(policy.FileSignatures, func(s record.FileSignature) bool {
		return s.Type == stated || stated == "" && slices.Contains(s.Extensions, strings.ToLower(filepath.Ext(path)))
	})
	if i < 0 || !slices.Contains(stage.Types, policy.FileSignatures[i].Type) {
		return file, "", fmt.Errorf("%s is not of a type that %s takes (%s); give another file, or state its type with --type", path, stage.Name, codec.Join(stage.Types))
	}
	if record.Path.Clean(path) != path {
		return file, "", errors.New("the file's path looks like a secret, so it could not be found again; rename it")
	}
	signature := policy.FileSignatures[i]
	f, size, digest, err := open(path)
	if err != nil {
		return file, "", fmt.Errorf("%s %w; produce the file first", path, err)
	}
	defer f.Close()
	content := io.NewSectionReader(f, 0, size)
	switch {
	case signature.Member != "":
		err = checkArchive(content, signature)
	case signature.Starts != "":
		err = checkEdges(content, signature)
	default:
		text, err = checkText(content, signature)
	}
	if err != nil {
		return file, "", fmt.Errorf("%s is not %s: %w; produce it again", path, signature.Type, err)
	}
	return record.WorkFile{Stage: stage.Name, Path: path, Type: signature.Type, SHA256: digest, Bytes: int(size)}, text, nil
}

func checkArchive(content *io.SectionReader, signature record.FileSignature) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return errors.New("it is not a whole zip archive")
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == signature.Member && f.UncompressedSize64 > 0 }) {
		return fmt.Errorf("it holds no %s", signature.Member)
	}
	return nil
}

func checkEdges(content *io.SectionReader, signature record.FileSignature) error {
	// A short read leaves zeros, which match no signature.
	head, tail := make([]byte, edge), make([]byte, edge)
	_, _ = content.ReadAt(head, 0)
	_, _ = content.ReadAt(tail, max(0, content.Size()-edge))
	if !regexp.MustCompile("^" + signature.Starts).MatchString(hex.EncodeToString(head)) {
		return errors.New("it does not start as one does")
	}
	if ending, _ := hex.DecodeString(signature.Ends); !bytes.Contains(tail, ending) {
		return errors.New("it is cut short")
	}
	return nil
}

func checkText(content *io.SectionReader, signature record.FileSignature) (string, error) {
	text, err := codec.ReadText(codec.TextReader(content), policy.WorkTextBytes)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(text) == "":
		return "", errors.New("it is empty")
	case strings.ContainsRune(text, 0) || strings.HasPrefix(text, "%PDF-"):
		return "", errors.New("it is not text")
	case !regexp.MustCompile(signature.Holds).MatchString(text), signature.Type == vocab.FileTypeJSON && !jsontext.Value(text).IsValid():
		return "", errors.New("it is text of another kind")
	}
	return text, nil
}
