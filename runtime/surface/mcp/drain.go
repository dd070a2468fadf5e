package mcp

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime bounds the wait for answers, since a subscription never gets one.
const drainTime = 5 * time.Second

// draining is a transport that answers the calls it has read before it reports the
// end of its input. The SDK would drop them, and `omh mcp serve < requests` would print nothing.
type draining struct {
	sdk.Transport
	sdk.Connection
	unanswered atomic.Int64
	answered   chan struct{}
}

func (d *draining) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	d.answered = make(chan struct{}, 1)
	d.Connection, err = d.Transport.Connect(ctx)
	return d, err
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	if err == nil {
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			d.unanswered.Add(1)
		}
		return message, nil
	}
	for deadline := time.After(drainTime); d.unanswered.Load() > 0; {
		select {
		case <-d.answered:
		case <-deadline:
			return nil, err
		}
	}
	return nil, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := d.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		d.unanswered.Add(-1)
		select {
		case d.answered <- struct{}{}:
		default:
		}
	}
	return err
}
