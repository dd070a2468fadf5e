package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"omh/runtime/surface/call"
)

// stdio is the SDK's transport behind a filter that answers each line that is no message. The SDK would end
// the session.
func stdio(in io.Reader, out io.Writer) sdk.Transport {
	messages, pass := io.Pipe()
	replies := &lockedWriter{out: out}
	go func() {
		for lines := bufio.NewReader(in); ; {
			line, err := readLine(lines)
			line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
			switch code := refusal(line); {
			case len(line) == 0:
			case code == 0:
				_, _ = pass.Write(append(line, '\n')) // it fails only once the server has stopped
			default:
				message := fmt.Sprintf("send one JSON-RPC message a line, of at most %d MiB", call.MaxArguments>>20)
				fmt.Fprintf(replies, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
			}
			if err != nil {
				_ = pass.CloseWithError(err)
				return
			}
		}
	}()
	return &sdk.IOTransport{Reader: messages, Writer: replies, MaxLineLength: -1}
}

// readLine returns the next line or, of one that is too long, no more than shows that.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= call.MaxArguments+lines.Size() {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// refusal returns the JSON-RPC error code for a line, or 0 for a message or a batch of them.
func refusal(line []byte) int {
	if len(line) > call.MaxArguments {
		return jsonrpc.CodeInvalidRequest
	}
	if !json.Valid(line) {
		return jsonrpc.CodeParseError
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	isInvalid := func(raw json.RawMessage) bool {
		_, err := jsonrpc.DecodeMessage(raw)
		return err != nil
	}
	if slices.ContainsFunc(batch, isInvalid) {
		return jsonrpc.CodeInvalidRequest
	}
	return 0
}

// A lockedWriter keeps the filter's replies and the server's apart. Each is one write.
type lockedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(p)
}

func (*lockedWriter) Close() error { return nil }
