package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

const (
	webhookTimeout = 10 * time.Second
	maxWebhooks    = 32
	maxWebhookWait = 30 * time.Second
)

// webhookWaits are the pauses before each further try.
var webhookWaits = []time.Duration{time.Second, 5 * time.Second, 20 * time.Second}

// A webhook tells people that an approval waits. It is only a nudge, and never delays the agent's answer.
type webhook struct {
	url     string
	format  webhookFormat
	via     http.RoundTripper
	log     *slog.Logger
	slots   chan struct{}
	sending sync.WaitGroup
	closing chan struct{}
}

func checkWebhook(address, format string) error {
	if u, err := url.Parse(address); address != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "") {
		return errors.New("the approval webhook must be an http:// or https:// URL")
	}
	if format != "" && webhookFormats[format] == nil {
		return errors.New("the approval webhook's format is slack, discord or teams")
	}
	return nil
}

func newWebhook(cfg Config, log *slog.Logger) *webhook {
	format := webhookFormats[cmp.Or(cfg.ApprovalWebhookFormat, formatOfHost(cfg.ApprovalWebhook))]
	return &webhook{url: cfg.ApprovalWebhook, format: format, via: http.DefaultTransport, log: log, slots: make(chan struct{}, maxWebhooks), closing: make(chan struct{})}
}

// close lets running tries finish, and starts no further one.
func (h *webhook) close() {
	close(h.closing)
	h.sending.Wait()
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
	body := jsonvalue.MustEncode(h.format(a))
	h.sending.Go(func() {
		defer func() { <-h.slots }()
		if err := h.deliver(body); err != nil {
			h.log.Warn("the approval webhook failed", "approval", a.ApprovalID, "error", err)
		}
	})
}

func (h *webhook) deliver(body []byte) error {
	for try := 0; ; try++ {
		again, wait, err := h.post(body)
		if !again || try == len(webhookWaits) {
			return err
		}
		select {
		case <-time.After(min(max(wait, webhookWaits[try]), maxWebhookWait)):
		case <-h.closing:
			return err
		}
	}
}

// post says whether another try could succeed, and how long the receiver asks to wait.
func (h *webhook) post(body []byte) (again bool, wait time.Duration, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), webhookTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(body))
	if err != nil {
		return false, 0, errors.New("the URL cannot be used")
	}
	req.Header.Set("Content-Type", "application/json")
	// The transport alone follows no redirect, and keeps the URL, often a secret, out of errors.
	res, err := h.via.RoundTrip(req)
	if err != nil {
		return true, 0, err
	}
	defer res.Body.Close()
	if res.StatusCode/100 == 2 {
		return false, 0, nil
	}
	seconds, _ := strconv.ParseUint(res.Header.Get("Retry-After"), 10, 16)
	again = res.StatusCode == http.StatusTooManyRequests || res.StatusCode >= http.StatusInternalServerError
	return again, time.Duration(seconds) * time.Second, fmt.Errorf("it answered HTTP %d", res.StatusCode)
}
