package managed

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"omh/runtime/kit/codec"
)

// Above this size a file is a binary, and SHA-256 would take most of an
// install's time. Two CRCs, which processors compute at memory speed, tell
// versions and accidents apart, and that is all that is asked of them.
const largeFile = 1 << 20

// Digest identifies content.
func Digest(data []byte) string { return "sha256:" + codec.Digest(data) }

// SameContent reports whether two paths lead to one file, or to copies of it.
func SameContent(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	digestA, _, errA := stamps{}.digest(a)
	digestB, _, errB := stamps{}.digest(b)
	return errA == nil && errB == nil && digestA == digestB
}

// digestOf identifies the size bytes that r holds.
func digestOf(r io.Reader, size int64) (string, error) {
	if size <= largeFile {
		data := make([]byte, size)
		_, err := io.ReadFull(r, data)
		return Digest(data), err
	}
	ieee, castagnoli := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, err := io.CopyBuffer(io.MultiWriter(ieee, castagnoli), io.LimitReader(r, size), make([]byte, 256<<10))
	return fmt.Sprintf("crc:%08x%08x:%d", ieee.Sum32(), castagnoli.Sum32(), size), err
}

// A stamps table gives the digests of large files without reading them through. A stamp is a
// file's size, its time, and a checksum of its start, where a program has its build id. A copy
// keeps its source's time, so any later write to either gives it another stamp.
type stamps map[string]string

// digest returns a file's digest, and its stamp if it is large.
func (known stamps) digest(path string) (digest, stamp string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", "", err
	}
	if info.Size() > largeFile {
		start := make([]byte, 64<<10)
		if _, err := file.ReadAt(start, 0); err != nil {
			return "", "", err
		}
		stamp = fmt.Sprintf("%d %d %08x", info.Size(), info.ModTime().UnixNano(), crc32.ChecksumIEEE(start))
		if digest := known[stamp]; digest != "" {
			return digest, stamp, nil
		}
	}
	digest, err = digestOf(file, info.Size())
	return digest, stamp, err
}
