package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

const (
	webhookTimeout = 10 * time.Second
	maxWebhooks    = 32
)

// A webhook tells people that an approval waits. It is only a nudge: it holds
// no argument, is tried once, and never delays the agent's answer.
type webhook struct {
	url     string
	log     *slog.Logger
	slots   slots
	sending sync.WaitGroup
}

func checkWebhook(address string) error {
	if u, err := url.Parse(address); address != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "") {
		return errors.New("the approval webhook must be an http:// or https:// URL")
	}
	return nil
}

func (h *webhook) notify(a *dispatcher.HeldError) {
	h.log.Info("a call waits for approval", "approval", a.ApprovalID, "tool", a.Tool, "caller", a.Caller)
	if h.url == "" {
		return
	}
	select {
	case h.slots <- struct{}{}:
	default:
		h.log.Warn("the approval webhook is behind, and was skipped", "approval", a.ApprovalID)
		return
	}
	h.sending.Go(func() {
		defer func() { <-h.slots }()
		if err := h.post(a); err != nil {
			h.log.Warn("the approval webhook failed", "approval", a.ApprovalID, "error", err)
		}
	})
}

func (h *webhook) post(a *dispatcher.HeldError) error {
	ctx, cancel := context.WithTimeout(context.Background(), webhookTimeout)
	defer cancel()
	body := jsonvalue.MustEncode(map[string]any{
		"text":     fmt.Sprintf("Approval %d waits: %s wants to call %s.", a.ApprovalID, a.Caller, a.Tool),
		"approval": map[string]any{"id": a.ApprovalID, "tool": a.Tool, "caller": a.Caller, "expires_at": a.ExpiresAt.Format(time.RFC3339)},
	})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the URL cannot be used")
	}
	req.Header.Set("Content-Type", "application/json")
	// The transport alone follows no redirect, and keeps the URL, often a secret, out of errors.
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return err
	}
	if res.StatusCode/100 != 2 {
		err = fmt.Errorf("it answered HTTP %d", res.StatusCode)
	}
	return errors.Join(err, res.Body.Close())
}
