package mcp

import (
	"context"

	gocommerce "github.com/itswadesh/gocommerce/core"
)

const noticeEvent = "mcp.notice"

// The engine sends nothing for an event without wording. The texts are data, and never part of the template.
var noticeTemplate = gocommerce.NotifyTemplate{
	Channel: "email", Event: noticeEvent, Title: "Agent notice",
	Description: "Tells a member of staff what they chose under Notices, in the agent console",
	Subject:     "{{.subject}}", Body: "{{.text}}",
}

// A promptNotifier says when a provider refuses a message, which Notify hides. Not every engine is one.
type promptNotifier interface {
	NotifyNow(context.Context, gocommerce.Notification) error
}

// mailThrough sends email by the provider of the context's store.
func mailThrough(app *gocommerce.App) func(ctx context.Context, to, subject, text string) error {
	notify := app.Notify
	if prompt, ok := any(app).(promptNotifier); ok {
		notify = prompt.NotifyNow
	}
	return func(ctx context.Context, to, subject, text string) error {
		return notify(ctx, gocommerce.Notification{Event: noticeEvent, Channel: "email", To: to, Data: map[string]string{"subject": subject, "text": text}})
	}
}
