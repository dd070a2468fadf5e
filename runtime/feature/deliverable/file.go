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

// A hashedFile is an open file whose digest is known.
type hashedFile struct {
	*os.File
	size   int64
	digest string
}

// openAndHash takes a regular file within the limit. Its errors go on from the file's name.
func openAndHash(path string) (*hashedFile, error) {
	info, err := os.Stat(path) // before opening, which blocks on a pipe
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("does not exist")
	case err == nil && (!info.Mode().IsRegular() || info.Size() > policy.WorkFileBytes):
		return nil, fmt.Errorf("is not a regular file of at most %d bytes", policy.WorkFileBytes)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(f, policy.WorkFileBytes))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot be read: %w", err), f.Close())
	}
	return &hashedFile{f, size, hex.EncodeToString(hash.Sum(nil))}, nil
}

// changedFiles says, by path, what has become of each file that is not as it was observed.
func changedFiles(card *record.WorkCard) map[string]string {
	changed := map[string]string{}
	for _, file := range card.Files {
		f, err := openAndHash(file.Path)
		if err != nil {
			changed[file.Path] = err.Error()
			continue
		}
		_ = f.Close()
		if f.digest != file.SHA256 {
			changed[file.Path] = "has changed since it was observed"
		}
	}
	return changed
}

// signatureOf goes by the type that was stated, or else by the file's extension. It may return nil.
func signatureOf(path string, stated vocab.FileType) *record.FileSignature {
	if stated != "" {
		return policy.FileSignaturesRow(stated)
	}
	for i, signature := range policy.FileSignatures {
		if slices.Contains(signature.Extensions, strings.ToLower(filepath.Ext(path))) {
			return &policy.FileSignatures[i]
		}
	}
	return nil
}

// inspect checks that a file is of its type, and returns its text if it is text.
func inspect(path string, stated vocab.FileType, stage *record.ProcedureStep) (record.WorkFile, string, error) {
	var file record.WorkFile
	signature := signatureOf(path, stated)
	if signature == nil || !slices.Contains(stage.Types, signature.Type) {
		return file, "", fmt.Errorf("%s is not of a type that %s takes (%s); "+
			"give another file, or state its type with --type", path, stage.Name, codec.Join(stage.Types))
	}
	if record.Path.Clean(path) != path {
		return file, "", errors.New("the file's path looks like a secret, so it could not be found again; rename it")
	}
	f, err := openAndHash(path)
	if err != nil {
		return file, "", fmt.Errorf("%s %w; produce the file first", path, err)
	}
	defer f.Close()
	var text string
	switch content := io.NewSectionReader(f, 0, f.size); {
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
	file = record.WorkFile{Stage: stage.Name, Path: path, Type: signature.Type, SHA256: f.digest, Bytes: int(f.size)}
	return file, text, nil
}

func checkArchive(content *io.SectionReader, signature *record.FileSignature) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return errors.New("it is not a whole zip archive")
	}
	isMainPart := func(f *zip.File) bool { return f.Name == signature.Member && f.UncompressedSize64 > 0 }
	if !slices.ContainsFunc(archive.File, isMainPart) {
		return fmt.Errorf("it holds no %s", signature.Member)
	}
	return nil
}

func checkEdges(content *io.SectionReader, signature *record.FileSignature) error {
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

func checkText(content *io.SectionReader, signature *record.FileSignature) (string, error) {
	text, err := codec.ReadText(codec.TextReader(content), policy.WorkTextBytes)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(text) == "":
		return "", errors.New("it is empty")
	case strings.ContainsRune(text, 0) || strings.HasPrefix(text, "%PDF-"):
		return "", errors.New("it is not text")
	case !regexp.MustCompile(signature.Holds).MatchString(text),
		signature.Type == vocab.FileTypeJSON && !jsontext.Value(text).IsValid():
		return "", errors.New("it is text of another kind")
	}
	return text, nil
}
