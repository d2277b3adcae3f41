package notice

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/version"
)

// A Webhook is a channel to one URL.
type Webhook struct {
	Format string
	Events []Event

	url *url.URL
	// name stands for the URL, which is often a secret, among the recipients.
	name string
	via  http.RoundTripper
}

// NewWebhook returns nil if there is no address. With no events, it is told of holds.
func NewWebhook(address, format string, events []string) (*Webhook, error) {
	u, err := url.Parse(address)
	if address != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "") {
		return nil, errors.New("the approval webhook must be an http:// or https:// URL")
	}
	if format != "" && formats[format] == nil {
		return nil, errors.New("the approval webhook's format is slack, discord, teams or ntfy")
	}
	if len(events) == 0 {
		events = []string{string(Held)}
	}
	wanted, err := ParseEvents(events)
	if err != nil || address == "" {
		return nil, err
	}
	h := &Webhook{Format: cmp.Or(format, formatOfHost(u.Hostname())), Events: wanted, url: u, via: http.DefaultTransport}
	h.name = "webhook:" + jsonvalue.Hash(address)
	if h.Format == "discord" {
		// Without it, Discord answers before it knows whether it has kept the message.
		query := u.Query()
		query.Set("wait", "true")
		u.RawQuery = query.Encode()
	}
	return h, nil
}

// Name is the webhook's as a Recipient.
func (h *Webhook) Name() string { return h.name }

// A refusal is a receiver's answer other than yes.
type refusal struct {
	status int
	// wait is how long it asks to be left alone.
	wait time.Duration
}

func (r *refusal) Error() string { return fmt.Sprintf("it answered HTTP %d", r.status) }

// isOfMessage reports whether the receiver might take another message.
func (r *refusal) isOfMessage() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusRequestEntityTooLarge
}

func (h *Webhook) send(ctx context.Context, m message) error {
	header := http.Header{"User-Agent": {"gocommerce-mcp/" + version.Current()}}
	if h.Format == "discord" {
		header.Set("User-Agent", "DiscordBot (https://github.com/gocommerce-mcp/gocommerce-mcp, "+version.Current()+")")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url.String(), bytes.NewReader(formats[h.Format](m, header)))
	if err != nil {
		return errors.New("the URL cannot be used")
	}
	req.Header = header
	if user := h.url.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	// The transport alone follows no redirect, and keeps the URL out of errors.
	res, err := h.via.RoundTrip(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	status := res.StatusCode
	// The status stands even if the body breaks off.
	reply, _ := io.ReadAll(io.LimitReader(res.Body, 4096))
	if h.Format == "teams" && status/100 == 2 {
		status = teamsStatus(reply)
	}
	if status/100 == 2 {
		return nil
	}
	return &refusal{status, retryAfter(res.Header.Get("Retry-After"))}
}

var teamsError = regexp.MustCompile(`HTTP error (\d{3})`)

// teamsStatus reads a connector's reply, which has the status 200 even when it tells of a failure.
func teamsStatus(reply []byte) int {
	if match := teamsError.FindSubmatch(reply); match != nil {
		status, _ := strconv.Atoi(string(match[1])) // three digits
		return status
	}
	if bytes.Contains(reply, []byte("delivery failed")) {
		return http.StatusBadGateway
	}
	return http.StatusOK
}

const maxRetryAfter = time.Hour

func retryAfter(value string) time.Duration {
	if at, err := http.ParseTime(value); err == nil {
		return min(max(0, time.Until(at)), maxRetryAfter)
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
