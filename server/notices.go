package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice/sweep"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

const (
	// These say how soon a sender sees what another process has added. An app looks once for each of its stores.
	noticesEvery      = time.Second
	noticesEveryInApp = 10 * time.Second
)

func (cfg Config) channels() (notice.Channels, error) {
	webhook, webhookErr := notice.NewWebhook(cfg.ApprovalWebhook, cfg.ApprovalWebhookFormat, cfg.WebhookEvents)
	mail, mailErr := notice.NewSMTP(cfg.SMTP)
	if mail == nil && cfg.Engine != nil {
		mail = cfg.Engine.Mail
	}
	return notice.Channels{Webhook: webhook, Mail: mail}, errors.Join(webhookErr, mailErr)
}

func (s *Server) newSender() *notice.Sender {
	channels, _ := s.cfg.channels() // check has seen them
	sender := &notice.Sender{Channels: channels, DB: s.trail.DB(), Log: s.log, Console: s.consoleLink, Sweep: s.sweep, Every: noticesEvery}
	if s.cfg.Engine != nil {
		sender.Every = noticesEveryInApp
	}
	return sender
}

func (s *Server) onHold(a *dispatcher.HeldError) {
	s.log.Info("a call waits for approval", "approval", a.ApprovalID, "tool", a.Tool, "caller", a.Caller)
	s.admin.Notices.Wake()
}

func (s *Server) sweep(ctx context.Context, events []notice.Event) error {
	ctx = store.WithToken(ctx, s.cfg.AdminToken)
	zone := sync.OnceValue(func() *time.Location {
		if zone, err := s.store.TimeZone(ctx); err == nil {
			return zone
		}
		return time.UTC
	})
	return sweep.Sweep{Admin: s.admin, Now: time.Now(), Zone: zone}.Run(ctx, events)
}
