// Package mcp serves the operations that the spec exposes to MCP hosts, over standard input and output.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/operation"
	"omh/runtime/surface/call"
)

// Area handles `mcp serve`.
type Area struct {
	Handlers op.Handlers
	// Used is told of the first call of each tool, and of the host that made it.
	Used func(w *env.Writer, host, tool string) error
}

// MCPServe implements op.MCPHandler.
func (a Area) MCPServe(w *env.Writer, _ *op.MCPServeArgs) error {
	server := sdk.NewServer(&sdk.Implementation{Name: policy.Name, Version: policy.Version}, nil)
	clock := w.Clock()
	for _, spec := range op.All {
		if spec.Surfaces&env.MCP != 0 {
			server.AddTool(&sdk.Tool{
				Name: spec.Tool, Description: spec.Summary, InputSchema: json.RawMessage(spec.ToolSchema),
				Annotations: &sdk.ToolAnnotations{
					ReadOnlyHint:  spec.Effect == operation.Read,
					OpenWorldHint: new(false),
				},
			}, a.handler(*w, spec, clock))
		}
	}
	if err := server.Run(w.Context, &draining{Transport: stdio(w.Stdin, w.Stdout)}); err != nil {
		return fmt.Errorf("the MCP connection broke (%w); start the server again", err)
	}
	return nil
}

func (a Area) handler(base env.Writer, spec *op.Spec, clock func() time.Time) sdk.ToolHandler {
	var firstUse sync.Once
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		w := base
		w.Context, w.Now, w.Surface = ctx, clock(), env.MCP
		firstUse.Do(func() {
			// The answer does not depend on the record, so a home that cannot be written still gets one.
			if err := a.Used(&w, hostName(request), spec.Tool); err != nil {
				fmt.Fprintln(w.Stderr, "omh: the call was not recorded:", err)
			}
		})
		result, err := call.Run(a.Handlers, w.Reader, spec.Tool, request.Params.Arguments)
		if err != nil {
			result = []byte(codec.Redact(err.Error()))
		}
		text := &sdk.TextContent{Text: string(bytes.TrimSpace(result))}
		return &sdk.CallToolResult{Content: []sdk.Content{text}, IsError: err != nil}, nil
	}
}

func hostName(request *sdk.CallToolRequest) (name string) {
	if hello := request.Session.InitializeParams(); hello != nil && hello.ClientInfo != nil {
		name = hello.ClientInfo.Name
	}
	return cmp.Or(name, "unknown")
}
