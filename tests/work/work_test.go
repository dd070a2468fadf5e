package work_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/steps"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

const pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" +
	"2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"

// sample returns a small file of a type, made distinct by a word.
func sample(t *testing.T, fileType vocab.FileType, word string) []byte {
	var out bytes.Buffer
	var err error
	picture := image.NewGray(image.Rect(0, 0, 8, 8))
	switch signature := signatureOf(fileType); {
	case signature.Member != "":
		archive := zip.NewWriter(&out)
		member, _ := archive.Create(signature.Member)
		fmt.Fprintf(member, "<doc>%s</doc>", word)
		err = archive.Close()
	case fileType == vocab.FileTypePng:
		err = png.Encode(&out, picture)
	case fileType == vocab.FileTypeJpeg:
		err = jpeg.Encode(&out, picture, nil)
	case fileType == "pdf":
		out.WriteString(pdf)
	default:
		fmt.Fprintf(&out, "# Method\r%s\r\n", strings.Repeat(word+" is explained here. ", 5))
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func signatureOf(fileType vocab.FileType) record.FileSignature {
	return *policy.FileSignaturesRow(fileType)
}

func write(t *testing.T, u *harness.User, name string, data []byte) {
	if err := os.WriteFile(filepath.Join(u.Dir, name), data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, u *harness.User, code int, args ...string) {
	t.Helper()
	if r := u.Run("", append([]string{"work"}, args...)...); r.Code != code {
		t.Fatalf("%q: want exit %d, got %+v", args, code, r)
	}
}

func TestEveryKindCompletesWithItsFilesAndNotWithout(t *testing.T) {
	for _, kind := range vocab.WorkKindValues {
		t.Run(string(kind), func(t *testing.T) {
			u, lastFile := harness.NewUser(t), ""
			expect(t, u, 0, "start", string(kind), "A title", "--id", "card")
			for _, stage := range steps.OfWork(kind) {
				expect(t, u, 2, "observe", "card", "--complete")
				observe := []string{"observe", "card", "--stage", stage.Name}
				switch stage.Needs {
				case vocab.WorkEvidenceSource:
					observe = append(observe, "--source", "https://example.com/a",
						"--provenance", "opened", "--trust", "upstream_official")
				case vocab.WorkEvidenceOutline:
					observe = append(observe, "--section", "Method")
				case vocab.WorkEvidenceCheck:
					observe = append(observe, "--note", "Nothing is clipped")
				default:
					lastFile = stage.Name + signatureOf(stage.Types[0]).Extensions[0]
					observe = append(observe, "--file", lastFile)
					expect(t, u, 2, observe...)
					write(t, u, lastFile, nil)
					expect(t, u, 2, observe...)
					write(t, u, lastFile, sample(t, stage.Types[0], stage.Name))
				}
				expect(t, u, 0, observe...)
			}
			var status record.WorkStatus
			if u.JSON(&status, "work", "observe", "card", "--complete"); status.Status != vocab.WorkStateComplete {
				t.Fatalf("%+v", status)
			}
			if err := os.Remove(filepath.Join(u.Dir, lastFile)); err != nil {
				t.Fatal(err)
			}
			expect(t, u, 1, "status", "card")
			expect(t, u, 2, "observe", "card", "--complete")
		})
	}
}

func TestAFileMustBeWholeAndOfItsType(t *testing.T) {
	for kind, types := range map[string][]vocab.FileType{
		"materials": {"pptx", "docx", "xlsx", "pdf"}, "visual-summary": {"png", "jpeg"},
	} {
		u := harness.NewUser(t)
		stages := steps.OfWork(vocab.WorkKind(kind))
		write(t, u, "notes.md", []byte("Notes"))
		expect(t, u, 0, "start", kind, "A title", "--id", "card")
		expect(t, u, 0, "observe", "card", "--stage", stages[0].Name, "--file", "notes.md")
		for i, fileType := range types {
			whole, other := sample(t, fileType, "a"), sample(t, types[(i+1)%len(types)], "a")
			observe := []string{"observe", "card", "--stage", stages[1].Name, "--file", "out"}
			observe = append(observe, "--type", string(fileType))
			for _, wrong := range [][]byte{[]byte("# Only an outline"), whole[:len(whole)/2], other} {
				write(t, u, "out", wrong)
				expect(t, u, 2, observe...)
			}
			write(t, u, "out", whole)
			expect(t, u, 0, observe...)
		}
	}
}
