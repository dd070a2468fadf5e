package managed

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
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
	digestA, errA := digestOfFile(a)
	digestB, errB := digestOfFile(b)
	return errA == nil && errB == nil && digestA == digestB
}

func digestOfFile(path string) (string, error) {
	file, err := disk.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	size := info.Size()
	if size <= largeFile {
		data := make([]byte, size)
		_, err := io.ReadFull(file, data)
		return Digest(data), err
	}
	ieee := crc32.NewIEEE()
	castagnoli := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, err = io.CopyBuffer(io.MultiWriter(ieee, castagnoli), io.LimitReader(file, size), make([]byte, 256<<10))
	return fmt.Sprintf("crc:%08x%08x:%d", ieee.Sum32(), castagnoli.Sum32(), size), err
}
